import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { Copyable } from "@/ui/copyable";
import { Modal } from "@/ui/dialog";
import { useOverlays } from "@/ui/overlays";
import { Section } from "@/ui/page";
import { Notice } from "@/ui/states";

interface SecretDialogProps {
  title: string;
  secret: string;
  /** Commands that put it to use. */
  usage?: ReactNode;
}

export function SecretDialog({ title, secret, usage }: SecretDialogProps): ReactNode {
  const { show } = useOverlays();
  return (
    <Modal label={title}>
      <form>
        <h2>{title}</h2>
        <Notice tone="warning" icon={KeyRound}>
          Copy it now. It is shown only this once.
        </Notice>
        <Copyable label="the secret" text={secret} />
        {usage && <Section title="Try it">{usage}</Section>}
        <footer>
          <button type="button" className="button primary" onClick={() => show(null)}>
            Done
          </button>
        </footer>
      </form>
    </Modal>
  );
}
