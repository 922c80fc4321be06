import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { useEffect, useState, type ReactNode } from "react";
import type { PiiAction, PiiKind, Scope } from "@/generated/graphql";
import { hub } from "@/hub/client";
import { useRights } from "@/hub/viewer";
import { count, label, optionsOf, PII_KINDS, SCOPES } from "@/hub/vocabulary";
import { Badge, type Tone } from "@/ui/badges";
import { DialogButton, FormDialog } from "@/ui/dialog";
import { Effects } from "@/ui/effects";
import { Options, Reason } from "@/ui/fields";
import { Card, Sheet } from "@/ui/page";
import { Failure, Loaded, Skeleton } from "@/ui/states";

interface Rule {
  kind: PiiKind;
  scope: Scope;
  action: PiiAction;
}

const ACTIONS: Record<PiiAction, { tone: Tone; effect: string }> = {
  FLAG: { tone: "neutral", effect: "The write is stored and marked." },
  MASK: {
    tone: "info",
    effect: "It is stored with a marker, such as [EMAIL], in the data's place.",
  },
  HOLD: { tone: "warning", effect: "It is stored, and not shared until a reviewer approves." },
  BLOCK: { tone: "danger", effect: "It is refused." },
};
const ACTION_OPTIONS = optionsOf(Object.keys(ACTIONS));

export function Policy(): ReactNode {
  const { manage } = useRights();
  const policy = useQuery({ queryKey: ["policy"], queryFn: () => hub().privacyPolicy() });
  const [edits, setEdits] = useState<Rule[]>([]);

  const cell = (rule: Rule): ReactNode => {
    if (!manage) return <Badge tone={ACTIONS[rule.action].tone}>{label(rule.action)}</Badge>;
    const edit = edits.find(({ kind, scope }) => kind === rule.kind && scope === rule.scope);
    const others = edits.filter((other) => other !== edit);
    return (
      <select
        className={`input ${ACTIONS[(edit ?? rule).action].tone}`}
        aria-label={`${label(rule.kind)} at ${label(rule.scope)} scope`}
        value={(edit ?? rule).action}
        data-changed={!!edit}
        onChange={({ target: { value } }) =>
          setEdits(
            value === rule.action ? others : [...others, { ...rule, action: value as PiiAction }],
          )
        }
      >
        <Options options={ACTION_OPTIONS} />
      </select>
    );
  };
  const controls =
    edits.length > 0 ? (
      <span className="row">
        <button className="button ghost" onClick={() => setEdits([])}>
          Discard
        </button>
        <DialogButton
          className="primary"
          dialog={
            <SaveDialog rules={edits} onSaved={() => policy.refetch().then(() => setEdits([]))} />
          }
        >
          Save {count(edits.length, "change")}
        </DialogButton>
      </span>
    ) : (
      <DialogButton dialog={<RescanDialog />}>Apply to stored memories</DialogButton>
    );

  return (
    <Sheet narrow>
      <Card title="When a write holds personal data" aside={manage && controls}>
        <Loaded query={policy} rows={8}>
          {(rules) => (
            <div className="scroll" tabIndex={0}>
              <table className="matrix">
                <thead>
                  <tr>
                    <th>Kind</th>
                    {SCOPES.map((scope) => (
                      <th key={scope}>{label(scope)} scope</th>
                    ))}
                  </tr>
                </thead>
                <tbody>
                  {PII_KINDS.map((kind) => (
                    <tr key={kind}>
                      <th scope="row">{label(kind)}</th>
                      {SCOPES.map((scope) => {
                        const rule = rules.find(
                          (rule) => rule.kind === kind && rule.scope === scope,
                        );
                        return <td key={scope}>{rule && cell(rule)}</td>;
                      })}
                    </tr>
                  ))}
                </tbody>
              </table>
            </div>
          )}
        </Loaded>
      </Card>
      <dl className="facts">
        {Object.entries(ACTIONS).map(([action, { tone, effect }]) => (
          <div key={action}>
            <dt>
              <Badge tone={tone}>{label(action)}</Badge>
            </dt>
            <dd className="muted">{effect}</dd>
          </div>
        ))}
      </dl>
    </Sheet>
  );
}

function SaveDialog({
  rules,
  onSaved,
}: {
  rules: Rule[];
  onSaved: () => Promise<void>;
}): ReactNode {
  return (
    <FormDialog
      title={`Change ${count(rules.length, "rule")}?`}
      description="The policy applies to writes from now on. What is stored stays as it is until you apply the policy to it."
      submit="Save"
      onSubmit={async ({ reason }) => {
        await hub().setPrivacyPolicy({ rules, reason });
        await onSaved();
        return "Saved the policy.";
      }}
    >
      <Reason />
    </FormDialog>
  );
}

const RESCAN_EFFECTS = {
  masked: "Memories that are masked for good",
  held: "Memories that are held until someone releases them",
  withdrawn: "Open reviews of those, which are withdrawn",
};

function RescanDialog(): ReactNode {
  const preview = useInfiniteQuery({
    queryKey: ["rescan"],
    queryFn: ({ pageParam }) => hub().rescanPreview({ after: pageParam }),
    initialPageParam: null as string | null,
    getNextPageParam: ({ next }) => next,
    // It reads every memory, which is too much to repeat on each change to the hub.
    staleTime: "static",
    gcTime: 0,
  });
  const { data, error, hasNextPage, fetchNextPage } = preview;
  useEffect(() => {
    if (hasNextPage) void fetchNextPage();
  }, [data, hasNextPage, fetchNextPage]);
  const sum = (name: "checked" | keyof typeof RESCAN_EFFECTS): number =>
    data?.pages.reduce((total, step) => total + step[name], 0) ?? 0;
  const due = { masked: sum("masked"), held: sum("held"), withdrawn: sum("withdrawn") };
  const checked = count(sum("checked"), "memory", "memories");

  return (
    <FormDialog
      title="Apply the policy to stored memories?"
      description="The hub scans them again in the background, and skills and workflows too. Masking can't be undone."
      submit="Scan again"
      danger={due.masked + due.held > 0}
      disabled={!data || hasNextPage}
      onSubmit={async () =>
        `Scanning ${count(await hub().rescanMemories(), "memory", "memories")}.`
      }
    >
      {error && <Failure error={error} retry={fetchNextPage} />}
      {!error && !data && <Skeleton rows={3} />}
      {!error && data && (
        <Effects labels={RESCAN_EFFECTS} counts={due}>
          <li className="muted">
            {hasNextPage ? `Checked ${checked} so far…` : `Out of ${checked}`}
          </li>
        </Effects>
      )}
    </FormDialog>
  );
}
