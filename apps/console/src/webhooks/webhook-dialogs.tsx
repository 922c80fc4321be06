import type { Client } from "@memhub/client";
import { useState, type ReactNode } from "react";
import { SecretDialog } from "@/agents/secret-dialog";
import { hub } from "@/hub/client";
import { useAgents } from "@/hub/directory";
import { FormDialog } from "@/ui/dialog";
import { Choices, Input, Select, type Option } from "@/ui/fields";

type NewWebhook = Parameters<Client["createWebhook"]>[0];

const TOPICS: Option<NewWebhook["topic"]>[] = [
  { value: "REVIEWS", label: "Reviews", hint: "A review is opened, decided or withdrawn" },
  {
    value: "MEMORY_EVENTS",
    label: "Memory events",
    hint: "A memory that an agent may read changes",
  },
  { value: "CORRECTIONS", label: "Corrections", hint: "What an agent was shown no longer holds" },
];

export function CreateWebhookDialog(): ReactNode {
  const [topic, setTopic] = useState<NewWebhook["topic"]>("REVIEWS");
  const agents = (useAgents().data ?? []).map(({ id, name }) => ({ value: id, label: name }));
  return (
    <FormDialog<NewWebhook>
      title="New webhook"
      submit="Create"
      onSubmit={async (input) => (
        <SecretDialog
          title="The signing secret"
          secret={(await hub().createWebhook(input)).secret}
        />
      )}
    >
      <Input label="Receiver" name="url" type="url" placeholder="https://…" required />
      <Choices label="Topic" name="topic" options={TOPICS} initial={topic} onChange={setTopic} />
      {topic !== "REVIEWS" && (
        <Select label="With the permissions of" name="agentId" options={agents} required />
      )}
      {topic === "MEMORY_EVENTS" && (
        <Input label="Only what is about" name="question" placeholder="Optional" />
      )}
    </FormDialog>
  );
}

export function PauseWebhookDialog(input: { id: string; paused: boolean }): ReactNode {
  const verb = input.paused ? "Pause" : "Resume";
  return (
    <FormDialog
      title={`${verb} this webhook?`}
      submit={verb}
      onSubmit={async () => {
        await hub().setWebhookPaused(input);
        return `${verb}d the webhook.`;
      }}
    />
  );
}

export function DeleteWebhookDialog({ id }: { id: string }): ReactNode {
  return (
    <FormDialog
      title="Delete this webhook?"
      description="Nothing more is sent to it. This can't be undone."
      submit="Delete"
      danger
      onSubmit={async () => {
        await hub().deleteWebhook({ id });
        return "Deleted the webhook.";
      }}
    />
  );
}
