import type { ReactNode } from "react";
import { Badge, type Tone } from "@/ui/badges";

const VERBS = {
  memory:
    "created updated promoted superseded revived archived forgotten restored erased expired held released rejected flagged masked enriched merged unmerged",
  review: "opened approved rejected withdrawn",
  update: "dismissed",
  supersession: "confirmed",
  corrections: "acknowledged",
  outcome: "reported",
  skill:
    "drafted proposed activated replaced rejected quarantined released deprecated rolled_back flagged masked erased",
  workflow: "created tracked mined masked erased",
  profile: "changed",
  learning_policy: "changed",
  pii: "revealed read",
  private: "read",
  questions: "read",
  receipts: "replayed purged",
  session: "started ended",
  link: "created",
  agent:
    "created connected trust_changed moved suspended reinstated reverted quarantined reweighed asked_as",
  quarantine: "undone",
  person: "created renamed role_changed suspended reinstated",
  group: "mapped unmapped",
  quota: "changed",
  key: "issued rotated revoked recovered",
  fleet: "created",
  grant: "created revoked",
  policy: "changed",
  rescan: "started finished",
  revision: "masked",
  entity: "merged unmerged",
  webhook: "created paused resumed deleted",
  retention_policy: "changed",
  subject: "searched exported erased",
  end_user: "exported erased",
  end_users: "listed",
  records: "erased",
  tenant: "created exported imported became_multilingual",
};

export const ACTIONS: string[] = Object.entries(VERBS).flatMap(([subject, verbs]) =>
  verbs.split(" ").map((verb) => `${subject}.${verb}`),
);

export function toneOf(action: string): Tone {
  if (/\.(forgotten|erased|purged|revoked|suspended|reverted|rejected|quarantined)$/.test(action))
    return "danger";
  if (/\.(read|listed|revealed|searched|exported|replayed|asked_as|held|flagged)$/.test(action))
    return "warning";
  if (/\.(approved|released|restored|promoted|activated)$/.test(action)) return "success";
  return /changed$|\.superseded$/.test(action) ? "info" : "neutral";
}

export function Action({ action }: { action: string }): ReactNode {
  return (
    <Badge tone={toneOf(action)}>
      <code>{action}</code>
    </Badge>
  );
}
