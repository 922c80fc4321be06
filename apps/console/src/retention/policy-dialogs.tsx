import type { ReactElement, ReactNode } from "react";
import { hub } from "@/hub/client";
import { label, WRITABLE_TYPES } from "@/hub/vocabulary";
import { FormDialog } from "@/ui/dialog";
import { Effects } from "@/ui/effects";
import { Input, Reason } from "@/ui/fields";
import { PERIODS, type RetentionPolicy } from "./periods";

const DAYS = { type: "number", min: 1, max: 36_500, placeholder: "Never" };

const EFFECTS = {
  expired: "Memories that expire",
  archived: "Memories that are archived",
  purged: "Memories that are erased for good",
  receipts: "Receipts that are deleted for good",
};

export function PeriodsDialog({ policy }: { policy: RetentionPolicy }): ReactNode {
  return (
    <FormDialog
      title="Archiving and purging"
      description="After how many days. Leave a field blank for never."
      submit="Preview"
      onSubmit={(values) => {
        const periods = PERIODS.map(({ name }) => [name, Number(values[name]) || null] as const);
        return confirmation({ ...policy, ...Object.fromEntries(periods) });
      }}
    >
      {PERIODS.map((period) => (
        <Input key={period.name} {...DAYS} {...period} defaultValue={policy[period.name] ?? ""} />
      ))}
    </FormDialog>
  );
}

export function ExpiryDialog({ policy }: { policy: RetentionPolicy }): ReactNode {
  return (
    <FormDialog
      title="Expiry by type"
      description="In days from a memory's last change, unless it has an expiry of its own. An expired memory can't be restored."
      submit="Preview"
      onSubmit={(values) => {
        const types = WRITABLE_TYPES.filter((type) => values[type]);
        const expiry = types.map((type) => ({ type, afterDays: Number(values[type]) }));
        return confirmation({ ...policy, expiry });
      }}
    >
      <div className="fields">
        {WRITABLE_TYPES.map((type) => (
          <Input
            key={type}
            {...DAYS}
            name={type}
            label={label(type)}
            defaultValue={policy.expiry.find((rule) => rule.type === type)?.afterDays ?? ""}
          />
        ))}
      </div>
    </FormDialog>
  );
}

async function confirmation(policy: RetentionPolicy): Promise<ReactElement> {
  const due = await hub().retentionPreview(policy);
  return (
    <FormDialog
      title="Apply this policy?"
      description="This happens at once, and more as it falls due."
      submit="Apply"
      danger={due.expired + due.purged + due.receipts > 0}
      onSubmit={async ({ reason }) => {
        await hub().setRetentionPolicy({ ...policy, reason });
        return "Saved the policy.";
      }}
    >
      <Effects labels={EFFECTS} counts={due} />
      <Reason />
    </FormDialog>
  );
}
