import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { graphql } from "@/generated";
import type { SkillInFullQuery } from "@/generated/graphql";
import { ask, hub } from "@/hub/client";
import { count, label } from "@/hub/vocabulary";
import { Badge } from "@/ui/badges";
import { Loaded } from "@/ui/states";

export type Version = NonNullable<SkillInFullQuery["skillVersion"]>;

const SkillTexts = graphql(`
  query SkillTexts($id: ID!) {
    skillVersion(id: $id) {
      files {
        path
        text
      }
    }
  }
`);

export function Files({ id, files, skillMd }: Version): ReactNode {
  const query = useQuery({
    queryKey: ["skill texts", id],
    queryFn: async () => (await ask(SkillTexts, { id })).skillVersion?.files ?? [],
  });
  return (
    <Loaded query={query}>
      {(texts) => (
        <>
          <File path="SKILL.md">{skillMd}</File>
          {files.map(({ path, size, executable }) => (
            <File
              key={path}
              path={path}
              aside={
                <>
                  {executable && <Badge tone="warning">Executable</Badge>}
                  <small>{count(size, "byte")}</small>
                </>
              }
            >
              {texts.find((file) => file.path === path)?.text ?? (
                <span className="muted">This file isn't text.</span>
              )}
            </File>
          ))}
        </>
      )}
    </Loaded>
  );
}

/** The difference from the live version or, for that one, from the one before. */
export function Changes({ versionId }: { versionId: string }): ReactNode {
  const query = useQuery({
    queryKey: ["skill changes", versionId],
    queryFn: () => hub().skillDiff({ id: versionId }),
  });
  return (
    <Loaded query={query}>
      {(changes) =>
        changes.length === 0 ? (
          <p className="muted">No file differs from the live version.</p>
        ) : (
          changes.map(({ path, kind, patch, executable, wasExecutable }) => (
            <File
              key={path}
              path={path}
              aside={
                <>
                  {executable && !wasExecutable && <Badge tone="warning">Now executable</Badge>}
                  <Badge>{label(kind)}</Badge>
                </>
              }
            >
              {patch ? <Patch text={patch} /> : <span className="muted">No lines to compare.</span>}
            </File>
          ))
        )
      }
    </Loaded>
  );
}

function Patch({ text }: { text: string }): ReactNode {
  const lines = text.trimEnd().split("\n");
  return lines
    .slice(
      Math.max(
        0,
        lines.findIndex((line) => line.startsWith("@@")),
      ),
    )
    .map((line, index) => {
      const Line = line.startsWith("+") ? "ins" : line.startsWith("-") ? "del" : "span";
      return (
        <Line key={index} className={line.startsWith("@@") ? "line muted" : "line"}>
          {line}
        </Line>
      );
    });
}

function File({
  path,
  aside,
  children,
}: {
  path: string;
  aside?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <details className="card file" open>
      <summary>
        <code className="clip">{path}</code>
        <span className="row push">{aside}</span>
      </summary>
      <pre>{children}</pre>
    </details>
  );
}
