import { useMutation } from "@tanstack/react-query";
import { CircleAlert } from "lucide-react";
import {
  isValidElement,
  useLayoutEffect,
  useRef,
  useState,
  type ReactElement,
  type ReactNode,
} from "react";
import { refresh } from "@/hub/cache";
import { controlAtFault, inLabels } from "./form-errors";
import { useOverlays, type Toast } from "./overlays";
import { Notice } from "./states";

interface ModalProps {
  label: string;
  className?: string;
  /** Whether a click outside closes it. Not where that would lose what was typed. */
  light?: boolean;
  children: ReactNode;
}

export function Modal({ label, className = "dialog", light, children }: ModalProps): ReactNode {
  const { show } = useOverlays();
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog
      ?.querySelector<HTMLElement>("input:not([type=radio]), input:checked, textarea, select")
      ?.focus();
    // Closing before removal is what hands the focus back.
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={ref}
      className={className}
      aria-label={label}
      onCancel={() => show(null)}
      onClick={({ target }) => light && target === ref.current && show(null)}
    >
      {children}
    </dialog>
  );
}

/** A form's values by name. A blank field is left out. */
export type Values = Record<string, string | undefined>;

interface FormDialogProps<Fields> {
  title: string;
  description?: ReactNode;
  submit: string;
  danger?: boolean;
  disabled?: boolean;
  /** Makes the change, and returns what to say, or the dialog that comes next. */
  onSubmit: (values: Fields) => Promise<string | Toast | ReactElement>;
  children?: ReactNode;
}

export function FormDialog<Fields = Values>(props: FormDialogProps<Fields>): ReactNode {
  const { title, description, submit, danger, disabled, onSubmit, children } = props;
  const { show, toast } = useOverlays();
  const form = useRef<HTMLFormElement>(null);
  const [refusal, setRefusal] = useState("");
  const change = useMutation({
    mutationFn: (values: FormData) =>
      onSubmit(Object.fromEntries([...values].filter(([, value]) => value !== "")) as Fields),
    // What comes back may hold a key or revealed text.
    gcTime: 0,
    onSuccess: (outcome) => {
      if (isValidElement(outcome)) return show(outcome);
      show(null);
      toast(typeof outcome === "string" ? { message: outcome } : (outcome as Toast));
    },
    onError: (error) => {
      if (!form.current) return;
      setRefusal(inLabels(error, form.current));
      controlAtFault(error, form.current)?.focus();
    },
    onSettled: () => void refresh(),
  });

  return (
    <Modal label={title}>
      <form
        ref={form}
        onSubmit={(event) => {
          event.preventDefault();
          if (!change.isPending) change.mutate(new FormData(event.currentTarget));
        }}
      >
        <h2>{title}</h2>
        {description && <p className="muted">{description}</p>}
        {children}
        {change.error && (
          <Notice tone="danger" icon={CircleAlert}>
            {refusal}
          </Notice>
        )}
        <footer>
          <button type="button" className="button" onClick={() => show(null)}>
            Cancel
          </button>
          <button
            className={danger ? "button destructive" : "button primary"}
            disabled={disabled}
            aria-busy={change.isPending}
          >
            {submit}
          </button>
        </footer>
      </form>
    </Modal>
  );
}

interface DialogButtonProps {
  dialog: ReactNode;
  className?: string;
  children: ReactNode;
}

export function DialogButton({ dialog, className = "", children }: DialogButtonProps): ReactNode {
  const { show } = useOverlays();
  return (
    <button type="button" className={`button ${className}`} onClick={() => show(dialog)}>
      {children}
    </button>
  );
}
