import { useQuery } from "@tanstack/react-query";
import { SearchX } from "lucide-react";
import Link from "next/link";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { graphql } from "@/generated";
import type { SkillDetailQuery } from "@/generated/graphql";
import { ask } from "@/hub/client";
import { useRights } from "@/hub/viewer";
import { ActorName, Audience } from "@/ui/badges";
import { DialogButton } from "@/ui/dialog";
import { Menu } from "@/ui/menu";
import { useOverlays } from "@/ui/overlays";
import { Section } from "@/ui/page";
import { Pane } from "@/ui/pane";
import { Empty, Loaded } from "@/ui/states";
import { Time } from "@/ui/time";
import { ReleaseDialog, RetireDialog, RollBackDialog } from "./skill-dialogs";
import { SkillFolder } from "./skill-folder";
import { Standing } from "./skill-status";

const SkillDetail = graphql(`
  query SkillDetail($id: ID!) {
    skill(id: $id) {
      id
      status
      viewerCanDeprecate
      viewerCanRollBack
      current {
        id
      }
      versions {
        id
        name
        number
        status
        scope
        minTrust
        project
        createdAt
        approvedAt
        fleet {
          name
        }
        author {
          ...Who
        }
        review {
          id
        }
      }
    }
  }
`);
type Skill = NonNullable<SkillDetailQuery["skill"]>;

export function SkillPane(): ReactNode {
  const [id, open] = useQueryState("skill");
  const query = useQuery({
    queryKey: ["skill", id],
    queryFn: async () => (await ask(SkillDetail, { id: id ?? "" })).skill,
    enabled: !!id,
  });
  if (!id) return null;
  return (
    <Pane
      title="Skill"
      onClose={() => open(null)}
      actions={query.data && <Actions {...query.data} />}
    >
      <Loaded query={query} rows={6}>
        {(skill) => (skill ? <Body {...skill} /> : <Empty icon={SearchX} title="No such skill" />)}
      </Loaded>
    </Pane>
  );
}

function Actions(skill: Skill): ReactNode {
  const { id, status, current, versions, viewerCanDeprecate } = skill;
  const shown = versions.find((each) => each.id === current.id);
  const { decide, manage } = useRights();
  const { show } = useOverlays();
  const retire = (how: "Quarantine" | "Erase") => () => show(<RetireDialog id={id} how={how} />);
  return (
    <>
      {viewerCanDeprecate && status === "ACTIVE" && (
        <DialogButton dialog={<RetireDialog id={id} how="Deprecate" />}>Deprecate</DialogButton>
      )}
      {shown && <Release skill={skill} version={shown} />}
      <Menu
        label="More actions"
        items={[
          decide &&
            status === "ACTIVE" && {
              label: "Quarantine",
              danger: true,
              onSelect: retire("Quarantine"),
            },
          manage && { label: "Erase for good", danger: true, onSelect: retire("Erase") },
        ]}
      />
    </>
  );
}

interface ReleaseProps {
  skill: Skill;
  version: Skill["versions"][number];
  className?: string;
}

function Release({ skill, version, className }: ReleaseProps): ReactNode {
  const { manage } = useRights();
  if (!manage || version.status !== "QUARANTINED") return null;
  const to = !version.approvedAt ? "review" : skill.status === "ACTIVE" ? "earlier" : "live";
  return (
    <DialogButton
      className={className}
      dialog={<ReleaseDialog id={skill.id} version={version.number} to={to} />}
    >
      Release
    </DialogButton>
  );
}

function Body(skill: Skill): ReactNode {
  const { id, current, versions, viewerCanRollBack } = skill;
  const [chosen, choose] = useQueryState("version");
  const shown =
    versions.find((each) => each.id === chosen) ?? versions.find((each) => each.id === current.id);
  if (!shown) return null;
  return (
    <>
      <div className="stack">
        <div className="row">
          <Standing status={shown.status} />
          <small>Version {shown.number}</small>
        </div>
        <h2>{shown.name}</h2>
        <div className="meta">
          <ActorName actor={shown.author} />
          <Audience of={shown} />
          {shown.project}
        </div>
      </div>
      <SkillFolder versionId={shown.id} />
      <Section title="Versions">
        <ul className="lines">
          {versions.map((version) => {
            const { id: versionId, number, status, createdAt, approvedAt, review } = version;
            return (
              <li key={versionId}>
                <button
                  className="link"
                  aria-current={versionId === shown.id}
                  onClick={() => choose(versionId)}
                >
                  Version {number}
                </button>
                <Standing status={status} />
                <small>
                  <Time at={createdAt} />
                </small>
                {status === "PROPOSED" && review && (
                  <Link className="button push" href={`/inbox?review=${review.id}`}>
                    Review
                  </Link>
                )}
                {viewerCanRollBack && status === "DEPRECATED" && approvedAt && (
                  <DialogButton
                    className="push"
                    dialog={<RollBackDialog id={id} version={number} />}
                  >
                    Roll back to this
                  </DialogButton>
                )}
                {versionId !== current.id && (
                  <Release skill={skill} version={version} className="push" />
                )}
              </li>
            );
          })}
        </ul>
      </Section>
    </>
  );
}
