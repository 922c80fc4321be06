import { useQuery } from "@tanstack/react-query";
import { SearchX } from "lucide-react";
import Link from "next/link";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { hub } from "@/hub/client";
import { MemoryLink } from "@/memories/open-memory";
import { ActorName } from "@/ui/badges";
import { Copyable } from "@/ui/copyable";
import { Facts, Section } from "@/ui/page";
import { Pane } from "@/ui/pane";
import { Empty, Loaded } from "@/ui/states";
import { Time } from "@/ui/time";
import type { AuditEvent } from "./export";
import { TargetName } from "./target";

export function EventPane(): ReactNode {
  const [sequence, open] = useQueryState("event");
  const query = useQuery({
    queryKey: ["audit", "event", sequence],
    queryFn: async () => {
      if (!/^[1-9]\d{0,14}$/.test(sequence ?? "")) return null;
      return (await hub().auditEvents({ filter: { sequence: Number(sequence) } })).nodes[0] ?? null;
    },
    enabled: !!sequence,
  });
  if (!sequence) return null;
  return (
    <Pane
      title={`Event ${sequence}`}
      onClose={() => open(null)}
      actions={query.data && <OpenTarget {...query.data} />}
    >
      <Loaded query={query}>
        {(event) => (event ? <Body {...event} /> : <Empty icon={SearchX} title="No such event" />)}
      </Loaded>
    </Pane>
  );
}

function OpenTarget({ target }: AuditEvent): ReactNode {
  if (!target || target.erased) return null;
  if (target.kind === "SKILL")
    return (
      <Link className="button" href={`/skills?skill=${target.id}`}>
        Open the skill
      </Link>
    );
  if (target.kind !== "MEMORY" && target.kind !== "RULE") return null;
  return (
    <MemoryLink id={target.id} className="button">
      Open the memory
    </MemoryLink>
  );
}

function Body(event: AuditEvent): ReactNode {
  const { target, targetId } = event;
  return (
    <>
      <h2>{event.action}</h2>
      <Facts>
        {{
          Actor: <ActorName actor={event.actor} />,
          Target: target && <TargetName target={target} />,
          When: <Time at={event.at} exact />,
          Reason: event.reason,
          "Target's id": targetId && (
            <Link className="link" href={`/audit?target=${targetId}`} title="Every event about it">
              <code>{targetId}</code>
            </Link>
          ),
          Hash: <code>{event.hash}</code>,
          "Previous hash": <code className="muted">{event.previousHash}</code>,
        }}
      </Facts>
      <Section title="Details">
        <Copyable label="the details" text={JSON.stringify(event.details, null, 2)} />
      </Section>
    </>
  );
}
