import { useState } from "react";

/** State that Back and reload keep, for text that mustn't be in a URL. Signing out clears it. */
export function useSessionState(name: string): [string, (value: string) => void] {
  const [value, setValue] = useState(() => sessionStorage.getItem(name) ?? "");
  return [
    value,
    (next) => {
      sessionStorage.setItem(name, next);
      setValue(next);
    },
  ];
}
