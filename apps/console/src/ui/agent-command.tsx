import type { ReactNode } from "react";
import { useLauncher } from "@/hub/use-launcher";
import { Copyable } from "./copyable";

const COMMANDS = {
  remember: 'remember "Roll back a deploy with deployctl rollback."',
  recall: 'recall "how do I roll back a deploy?"',
};

interface AgentCommandProps {
  name: keyof typeof COMMANDS;
  agentKey: string;
}

/** A command that runs as it is copied: it names this hub and the key, so no profile can redirect it. */
export function AgentCommand({ name, agentKey }: AgentCommandProps): ReactNode {
  const launcher = useLauncher();
  if (!launcher) return null;
  return (
    <>
      <Copyable
        label={`the ${name} command`}
        text={`${launcher} ${COMMANDS[name]} --url '${location.origin}' --key ${agentKey}`}
      />
      <small>
        {launcher === "memhub"
          ? "Run it wherever the memhub command is installed."
          : "Run it in the folder that the hub was started from."}
      </small>
    </>
  );
}
