import { useMutation } from "@tanstack/react-query";
import { Search, UserRoundCheck } from "lucide-react";
import type { ReactNode } from "react";
import { hub } from "@/hub/client";
import { Field, Reason } from "@/ui/fields";
import { Card, Sheet } from "@/ui/page";
import { Empty, Failure } from "@/ui/states";
import { SubjectFindings, type Subject } from "./subject-findings";

/** A search is audited and its results are unmasked, so it is never repeated, cached or put in the URL. */
export function Subjects(): ReactNode {
  const search = useMutation({
    mutationFn: (subject: Subject) => hub().dataSubject(subject),
    gcTime: 0,
  });
  return (
    <Sheet narrow>
      <Card title="Find everything that mentions a person">
        <form
          className="stack padded"
          // Findings go as soon as the form says something else, so that no action applies to an earlier search.
          onChange={search.reset}
          onSubmit={(event) => {
            event.preventDefault();
            const form = Object.fromEntries(new FormData(event.currentTarget));
            const { identifiers, reason } = form as { identifiers: string; reason: string };
            const lines = identifiers.split(/[\r\n]/).map((line) => line.trim());
            search.mutate({ identifiers: lines.filter(Boolean), reason });
          }}
        >
          <Field
            label="Names, addresses and numbers"
            hint="One on each line. Case, accents and punctuation don't matter. They are stored nowhere."
          >
            {(id) => (
              <textarea
                id={id}
                className="input"
                name="identifiers"
                rows={3}
                dir="auto"
                autoComplete="off"
                spellCheck={false}
                required
              />
            )}
          </Field>
          <Reason required />
          <div className="row">
            <small>What is found is shown unmasked, and the search is audited.</small>
            <button className="button primary push" aria-busy={search.isPending}>
              <Search /> Find
            </button>
          </div>
        </form>
      </Card>
      {search.error && <Failure error={search.error} />}
      {search.data?.count === 0 && (
        <Empty icon={UserRoundCheck} title="Nothing mentions this person">
          A nickname or a misspelling is found only if you list it.
        </Empty>
      )}
      {!!search.data?.count && (
        <SubjectFindings subject={search.variables} found={search.data} onErased={search.reset} />
      )}
    </Sheet>
  );
}
