import { useQuery } from "@tanstack/react-query";
import { History, ShieldCheck, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { graphql } from "@/generated";
import { ask } from "@/hub/client";
import { Sources } from "@/memories/sources";
import { Loaded, Notice } from "@/ui/states";
import { Tabs } from "@/ui/tabs";
import { useTab } from "@/ui/use-tab";
import { Evidence } from "./evidence";
import { Changes, Files, type Version } from "./files";
import { Instructions } from "./instructions";

const SkillInFull = graphql(`
  query SkillInFull($id: ID!) {
    skillVersion(id: $id) {
      id
      description
      body
      skillMd
      outdated
      findings {
        severity
        message
        path
        line
      }
      files {
        path
        size
        executable
        isText
      }
      sources {
        ...MemoryRow
      }
      evidence(first: 0) {
        totalCount
      }
    }
  }
`);

/** One version of a skill: what its scan found, and all that is in it. */
export function SkillFolder({ versionId }: { versionId: string }): ReactNode {
  const query = useQuery({
    queryKey: ["skill version", versionId],
    queryFn: async () => (await ask(SkillInFull, { id: versionId })).skillVersion,
  });
  return <Loaded query={query}>{(version) => version && <Parts {...version} />}</Loaded>;
}

function Parts(version: Version): ReactNode {
  const { id, description, body, files, evidence, sources, outdated } = version;
  const tabs = {
    instructions: "Instructions",
    files: `Files ${files.length + 1}`,
    changes: "Changes",
    evidence: evidence.totalCount > 0 ? `Evidence ${evidence.totalCount}` : "Evidence",
  };
  const [part, setPart] = useTab(tabs, "part");
  return (
    <>
      <p className="prose" dir="auto">
        {description}
      </p>
      <Scan findings={version.findings} />
      {outdated && (
        <Notice tone="warning" icon={History}>
          A memory that it was drawn from has since been edited or superseded.
        </Notice>
      )}
      <Tabs label="Parts of the skill" tabs={tabs} value={part} onChange={setPart} />
      {part === "instructions" && (
        <div className="quote">
          <Instructions body={body} />
        </div>
      )}
      {part === "files" && <Files {...version} />}
      {part === "changes" && <Changes versionId={id} />}
      {part === "evidence" && <Evidence id={id} of="skillVersion" />}
      {part === "evidence" && <Sources memories={sources} />}
    </>
  );
}

function Scan({ findings }: Pick<Version, "findings">): ReactNode {
  const warned = findings.some(({ severity }) => severity !== "NOTE");
  return (
    <Notice tone={warned ? "warning" : "success"} icon={warned ? TriangleAlert : ShieldCheck}>
      <ul aria-label="Scan results">
        {!warned && <li>The scan found no secret, risky command or hidden text.</li>}
        {findings.map(({ message, path, line }, index) => (
          <li key={index}>
            {path && <code>{line ? `${path}:${line}` : path}</code>} {message}
          </li>
        ))}
      </ul>
    </Notice>
  );
}
