import type { Scope } from "@memhub/client";
import { useState, type ReactNode } from "react";
import { hub } from "@/hub/client";
import { useAgents, useFleetOptions } from "@/hub/directory";
import { Content, Priority } from "@/memories/write-dialogs";
import { FormDialog } from "@/ui/dialog";
import { Choices, Input, Select, type Option } from "@/ui/fields";

const TARGETS: Option<Scope>[] = [
  { value: "ORG", label: "Whole org", hint: "Every agent from the Standard tier up" },
  { value: "TEAM", label: "One fleet", hint: "Its agents from the Standard tier up" },
  { value: "AGENT", label: "One agent", hint: "Whatever its tier" },
];

interface Fields {
  content: string;
  scope: Scope;
  fleet?: string;
  agentId?: string;
  project?: string;
  priority?: string;
}

export function RuleDialog(): ReactNode {
  const [scope, setScope] = useState<Scope>("ORG");
  const fleets = useFleetOptions();
  const agents = (useAgents().data ?? []).map(({ id, name }) => ({ value: id, label: name }));
  return (
    <FormDialog<Fields>
      title="New rule"
      submit="Set the rule"
      onSubmit={async ({ priority, ...input }) => {
        const { review, duplicate } = await hub().setRule({
          ...input,
          priority: priority ? Number(priority) : null,
        });
        if (review) return "The rule is held for review, and isn't in force yet.";
        return duplicate ? "You had already set this rule." : "The rule is in force.";
      }}
    >
      <Content />
      <Choices label="Binds" name="scope" options={TARGETS} initial={scope} onChange={setScope} />
      {scope === "TEAM" && <Select label="Fleet" name="fleet" options={fleets} required />}
      {scope === "AGENT" && <Select label="Agent" name="agentId" options={agents} required />}
      <div className="fields">
        <Input label="Project" name="project" placeholder="Any" />
        <Priority initial={50} />
      </div>
    </FormDialog>
  );
}
