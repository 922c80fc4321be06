import { paginate, type Client } from "@memhub/client";
import { useMutation } from "@tanstack/react-query";
import { Download, Eraser, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { hub } from "@/hub/client";
import { useRights } from "@/hub/viewer";
import { count, label } from "@/hub/vocabulary";
import { MemoryLink } from "@/memories/open-memory";
import { Badge } from "@/ui/badges";
import { DialogButton, FormDialog } from "@/ui/dialog";
import { download } from "@/ui/download";
import { useOverlays } from "@/ui/overlays";
import { Card } from "@/ui/page";
import { Notice } from "@/ui/states";
import { Time } from "@/ui/time";

export interface Subject {
  identifiers: string[];
  reason: string;
}

interface Props {
  subject: Subject;
  found: Awaited<ReturnType<Client["dataSubject"]>>;
  onErased: () => void;
}

export function SubjectFindings(props: Props): ReactNode {
  const { subject, found } = props;
  const { manage } = useRights();
  const actions = (
    <span className="row">
      <ExportButton
        name="subject"
        readPage={(page) => hub().dataSubjectRecords({ ...page, ...subject })}
      />
      {manage && (
        <DialogButton className="destructive" dialog={<EraseDialog {...props} />}>
          <Eraser /> Erase all
        </DialogButton>
      )}
    </span>
  );
  return (
    <Card title={`Found ${count(found.count, "record")}`} aside={actions}>
      <ul className="lines">
        {found.sample.map(({ kind, id, at, excerpt }) => (
          <li key={`${kind} ${id}`}>
            <span className="fixed">
              <Badge tone="neutral">{label(kind)}</Badge>
            </span>
            <span className="mention" dir="auto">
              {kind === "MEMORY" ? <MemoryLink id={id}>{excerpt}</MemoryLink> : excerpt}
            </span>
            <small className="push fixed">
              <Time at={at} />
            </small>
          </li>
        ))}
        {found.count > found.sample.length && (
          <li className="muted">The export has {found.count - found.sample.length} more.</li>
        )}
      </ul>
    </Card>
  );
}

interface ExportProps {
  /** Part of the file's name. */
  name: string;
  readPage: (page: {
    first: number;
    after?: string | null;
  }) => ReturnType<Client["dataSubjectRecords"]>;
}

export function ExportButton({ name, readPage }: ExportProps): ReactNode {
  const { toast } = useOverlays();
  const { mutate, isPending } = useMutation({
    async mutationFn() {
      const records = paginate((page?: { after?: string | null }) =>
        readPage({ ...page, first: 500 }),
      );
      const lines: string[] = [];
      for await (const record of records) lines.push(`${JSON.stringify(record)}\n`);
      download(name, "jsonl", lines);
      return lines.length;
    },
    onSuccess: (records) => toast({ message: `Exported ${count(records, "record")}.` }),
    onError: ({ message }) => toast({ message, failed: true }),
  });
  return (
    <button className="button" disabled={isPending} onClick={() => mutate()}>
      <Download /> {isPending ? "Exporting…" : "Export"}
    </button>
  );
}

function EraseDialog({ subject, found, onErased }: Props): ReactNode {
  const records = count(found.count, "record");
  return (
    <FormDialog
      title="Erase this person?"
      description="Memories, skill versions, workflows and webhooks go whole. Other records lose their text. This can't be undone, and it doesn't reach backups or what agents have kept."
      submit={`Erase ${records}`}
      danger
      onSubmit={async () => {
        await hub().eraseDataSubject({ ...subject, expectedCount: found.count });
        onErased();
        return `Erased ${records}.`;
      }}
    >
      <ul className="quote" aria-label="Searched for">
        {subject.identifiers.map((identifier, index) => (
          <li key={index} className="clip" dir="auto">
            {identifier}
          </li>
        ))}
      </ul>
      <div className="card">
        <ul className="lines">
          {found.kinds.map((each) => (
            <li key={each.kind}>
              {label(each.kind)} <strong className="push">{each.count}</strong>
            </li>
          ))}
        </ul>
      </div>
      {found.derived > 0 && (
        <Notice tone="warning" icon={TriangleAlert}>
          This also erases {count(found.derived, "record")} that the hub drew from these memories,
          such as rules and skills.
        </Notice>
      )}
    </FormDialog>
  );
}
