import type { Client } from "@memhub/client";
import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { hub } from "@/hub/client";
import { useAgents, usePeople, type NodeOf } from "@/hub/directory";
import { usePages, type Pages } from "@/hub/use-pages";
import { useRights } from "@/hub/viewer";
import { ActorName, Badge } from "@/ui/badges";
import { Menu } from "@/ui/menu";
import { useOverlays } from "@/ui/overlays";
import { Empty, Loaded } from "@/ui/states";
import { PagedTable, Pager, type Column } from "@/ui/table";
import { Time } from "@/ui/time";
import { RevokeKeyDialog, RotateKeyDialog } from "./key-dialogs";

type Key = NodeOf<Client["apiKeys"]>;

function useKeys(ownerId?: string): Pages<Key> {
  return usePages(["keys", ownerId], (page) => hub().apiKeys({ ...page, ownerId }));
}

const COLUMNS: Column<Key>[] = [
  { header: "Owner", cell: ({ owner }) => <ActorName actor={owner} /> },
  { header: "Key", from: "medium", cell: (key) => <Name of={key} /> },
  { header: "State", width: 110, cell: (key) => <State of={key} /> },
  {
    header: "Expires",
    width: 110,
    from: "wide",
    cell: ({ expiresAt }) =>
      expiresAt ? <Time at={expiresAt} /> : <span className="muted">Never</span>,
  },
  {
    header: "Issued",
    width: 110,
    from: "wide",
    end: true,
    cell: ({ createdAt }) => <Time at={createdAt} />,
  },
  { header: "", width: 60, end: true, cell: (key) => <Actions of={key} /> },
];

export function KeyList(): ReactNode {
  return (
    <PagedTable
      label="Keys"
      pages={useKeys()}
      columns={COLUMNS}
      empty={<Empty icon={KeyRound} title="No keys" />}
    />
  );
}

export function KeysOf({ ownerId }: { ownerId: string }): ReactNode {
  const pages = useKeys(ownerId);
  return (
    <Loaded query={pages.query} rows={1}>
      {({ nodes }) => (
        <div className="card">
          <ul className="lines">
            {nodes.map((key) => (
              <li key={key.id}>
                <Name of={key} />
                <State of={key} />
                <small className="push">
                  <Time at={key.createdAt} />
                </small>
                <Actions of={key} />
              </li>
            ))}
          </ul>
          {(pages.next ?? pages.previous) && <Pager pages={pages} />}
        </div>
      )}
    </Loaded>
  );
}

function hasExpired({ expiresAt }: Key): boolean {
  return !!expiresAt && new Date(expiresAt) <= new Date();
}

function Name({ of: { id, name, endUser } }: { of: Key }): ReactNode {
  return (
    <span className="inline">
      <code className="muted">…{id.slice(-8)}</code>
      <span className="clip">{name}</span>
      {endUser && <bdi className="clip muted">for {endUser}</bdi>}
    </span>
  );
}

function State({ of: key }: { of: Key }): ReactNode {
  const members = [...(useAgents().data ?? []), ...(usePeople().data ?? [])];
  const owner = members.find(({ id }) => id === key.owner.id);
  if (key.revokedAt) return <Badge>Revoked</Badge>;
  if (hasExpired(key)) return <Badge>Expired</Badge>;
  if (!owner) return null;
  if (owner.suspendedAt) return <Badge tone="danger">Suspended</Badge>;
  return key.readOnly ? <Badge tone="info">Read-only</Badge> : <Badge tone="success">Active</Badge>;
}

function Actions({ of: key }: { of: Key }): ReactNode {
  const { manage } = useRights();
  const { show } = useOverlays();
  if (!manage || key.revokedAt || hasExpired(key)) return null;
  const target = { id: key.id, owner: key.owner.name };
  return (
    <Menu
      label={`Actions for a key of ${target.owner}`}
      items={[
        { label: "Rotate", onSelect: () => show(<RotateKeyDialog {...target} />) },
        { label: "Revoke", danger: true, onSelect: () => show(<RevokeKeyDialog {...target} />) },
      ]}
    />
  );
}
