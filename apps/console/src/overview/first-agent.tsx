import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { CreateAgentDialog } from "@/agents/agent-dialogs";
import { useRights } from "@/hub/viewer";
import { AgentCommand } from "@/ui/agent-command";
import { Copyable } from "@/ui/copyable";
import { DialogButton } from "@/ui/dialog";
import { Input } from "@/ui/fields";
import { Sheet } from "@/ui/page";

interface FirstAgentProps {
  typedKey: string;
  onKey: (key: string) => void;
  /** Whether the first memory has arrived. */
  written: boolean;
}

export function FirstAgent({ typedKey, onKey, written }: FirstAgentProps): ReactNode {
  const { manage } = useRights();
  // Nothing but a key may get into a command that is pasted into a shell.
  const key = /^\s*(mh_[\w-]+)\s*$/.exec(typedKey)?.[1];
  return (
    <Sheet narrow>
      <div>
        <h2 className="headline">Connect your first agent</h2>
        <p className="muted">Once there is a memory, this page is the overview.</p>
      </div>
      <ol className="timeline">
        <li data-current={!key}>
          <h3>Create an agent</h3>
          <p className="muted">It gets a home fleet, a trust tier and a key of its own.</p>
          {manage && (
            <div>
              <DialogButton
                className={key ? "" : "primary"}
                dialog={<CreateAgentDialog onKey={onKey} />}
              >
                <Plus /> New agent
              </DialogButton>
            </div>
          )}
          <Input
            label="The agent's key"
            placeholder="mh_…"
            hint={
              typedKey && !key
                ? "This isn't a key. A key starts with mh_."
                : "If you have one already, paste it here. It goes into the commands below."
            }
            value={typedKey}
            onChange={({ target }) => onKey(target.value)}
          />
        </li>
        <li data-current={!!key && !written}>
          <h3>Let it remember something</h3>
          {key && (
            <>
              <AgentCommand name="remember" agentKey={key} />
              <p className="muted">
                Or give the key to Claude Code, and ask it to remember something.
              </p>
              <Copyable
                label="the command for Claude Code"
                text={`claude mcp add --transport http memhub ${location.origin}/mcp --header "X-API-Key: ${key}"`}
              />
            </>
          )}
        </li>
        <li data-current={written}>
          <h3>Recall it</h3>
          {key && <AgentCommand name="recall" agentKey={key} />}
          {written && (
            <div>
              <button className="button primary" onClick={() => onKey("")}>
                Go to the overview
              </button>
            </div>
          )}
        </li>
      </ol>
    </Sheet>
  );
}
