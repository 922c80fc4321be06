import type { Scope, TrustTier } from "@memhub/client";
import { ShieldAlert } from "lucide-react";
import { useState, type ReactNode } from "react";
import { hub } from "@/hub/client";
import { useFleetOptions } from "@/hub/directory";
import { label, optionsOf, TIERS } from "@/hub/vocabulary";
import { useBulk } from "@/ui/bulk";
import { FormDialog } from "@/ui/dialog";
import { Choices, Reason, Select, type Option } from "@/ui/fields";
import { Notice } from "@/ui/states";
import { howMany, type Chosen } from "./status-dialogs";

export interface AudienceValues {
  scope: Scope;
  fleet?: string;
  minTrust?: TrustTier;
}

const AUDIENCES: Option<Scope>[] = [
  { value: "ORG", label: "Whole org", hint: "Every fleet, from a tier up" },
  {
    value: "TEAM",
    label: "One fleet",
    hint: "Its agents, fleets with a grant, and cross-fleet agents",
  },
  { value: "AGENT", label: "Private", hint: "The author alone" },
];

export function AudienceFields({ initial, fleet }: { initial: Scope; fleet?: string }): ReactNode {
  const [scope, setScope] = useState(initial);
  const fleets = useFleetOptions();
  return (
    <>
      <Choices
        label="Audience"
        name="scope"
        options={AUDIENCES}
        initial={initial}
        onChange={setScope}
      />
      {scope === "ORG" && (
        <Select
          label="Lowest tier"
          name="minTrust"
          options={optionsOf(TIERS.filter((tier) => tier !== "RESTRICTED"))}
          defaultValue="STANDARD"
        />
      )}
      {scope === "TEAM" && fleets.length > 0 && (
        <Select label="Fleet" name="fleet" options={fleets} defaultValue={fleet} />
      )}
    </>
  );
}

export function PiiWarning({ kinds, wider }: { kinds: string[]; wider: boolean }): ReactNode {
  if (kinds.length === 0) return null;
  return (
    <Notice tone="warning" icon={ShieldAlert}>
      <strong>Holds personal data:</strong> {[...new Set(kinds)].map(label).join(", ")}.
      {wider && " A wider audience can read that too."}
    </Notice>
  );
}

const PROMOTED = {
  moved: (memories: string) => `Changed the audience of ${memories}.`,
  waiting: (memories: string) =>
    `Sent ${memories} to the inbox, with no change until a reviewer approves.`,
  same: (memories: string) => `${memories} had this audience already.`,
};

export function PromoteDialog({ memories }: Chosen): ReactNode {
  const inTurn = useBulk<keyof typeof PROMOTED>();
  return (
    <FormDialog<AudienceValues & { reason?: string }>
      title={`Promote ${howMany(memories)}`}
      description="Choose a wider audience, or a narrower one."
      submit="Promote"
      onSubmit={(values) =>
        inTurn({
          items: memories,
          change: async ({ id, revision }) => {
            const { memory, review } = await hub().promoteMemory({
              id,
              expectedRevision: revision,
              ...values,
            });
            return review ? "waiting" : memory.revision === revision ? "same" : "moved";
          },
          summary: (results) =>
            Object.entries(PROMOTED)
              .flatMap(([result, say]) => {
                const these = results.filter((each) => each === result);
                return these.length > 0 ? say(howMany(these)) : [];
              })
              .join(" "),
        })
      }
    >
      <PiiWarning wider kinds={memories.flatMap(({ pii }) => pii)} />
      <AudienceFields initial="ORG" fleet={memories[0]?.fleet?.name} />
      <Reason />
    </FormDialog>
  );
}
