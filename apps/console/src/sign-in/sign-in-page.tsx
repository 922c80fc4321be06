"use client";

import { CircleAlert } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { destination, signIn, type Credential } from "@/hub/session";
import { Input } from "@/ui/fields";
import { useLauncher } from "@/hub/use-launcher";
import { Logo } from "@/ui/logo";
import { Notice } from "@/ui/states";
import { returnFromProvider, SingleSignOn } from "./single-sign-on";

export function SignInPage(): ReactNode {
  // Busy until scripts run: before that, the form has nowhere to go.
  const [{ busy, problem }, setAttempt] = useState({ busy: true, problem: "" });

  useEffect(() => {
    const followLink = (): void => {
      const given = new URLSearchParams(location.hash.slice(1));
      if (given.has("signed-in") || given.has("problem")) {
        const problem = returnFromProvider(given);
        return problem ? setAttempt({ busy: false, problem }) : location.replace(destination());
      }
      const token = given.get("token");
      if (!token) return setAttempt({ busy: false, problem: "" });
      history.replaceState(null, "", location.pathname + location.search);
      enter({ token });
    };
    followLink();
    addEventListener("hashchange", followLink);
    return () => removeEventListener("hashchange", followLink);
  }, []);

  function enter(credential: Credential): void {
    setAttempt({ busy: true, problem: "" });
    signIn(credential).then(
      () => location.replace(destination()),
      ({ message }: Error) => setAttempt({ busy: false, problem: message }),
    );
  }

  return (
    <main className="doorway">
      <Logo size={36} />
      <h1>Sign in to Memhub</h1>
      {problem && (
        <Notice tone="danger" icon={CircleAlert}>
          {problem}
        </Notice>
      )}
      <SingleSignOn />
      <form
        className="card stack padded"
        method="post"
        onSubmit={(event) => {
          event.preventDefault();
          enter({ key: (new FormData(event.currentTarget).get("key") as string).trim() });
        }}
      >
        <Input
          label="Your key"
          name="key"
          type="password"
          placeholder="mh_…"
          autoComplete="current-password"
          required
          autoFocus
        />
        <button className="button primary large" disabled={busy}>
          Sign in
        </button>
      </form>
      <LinkHint />
    </main>
  );
}

function LinkHint(): ReactNode {
  const launcher = useLauncher();
  return (
    launcher && (
      <p className="muted">
        Or run <code>{`${launcher} console --url ${location.origin}`}</code> for a one-time link.
      </p>
    )
  );
}
