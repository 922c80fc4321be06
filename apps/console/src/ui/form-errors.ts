import { MemhubError } from "@memhub/client";

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

/** A control stands for the API's field of its name, or for the one in its `data-field`. */
function controlFor(field: string, form: ParentNode): Control | undefined {
  return [...form.querySelectorAll<Control>("input, select, textarea")].find(
    ({ dataset, name }) => (dataset.field ?? name) === field,
  );
}

function labelOf(control: Control | undefined): string | undefined {
  const label =
    control?.type === "radio"
      ? control.closest("fieldset")?.querySelector("legend")
      : control?.labels?.[0];
  return control?.ariaLabel ?? label?.textContent.trim();
}

/** The names in a path such as `rules.0.kind`, the innermost first. */
function namesIn(error: Error): string[] {
  const path = (error instanceof MemhubError && error.field) || "";
  return path
    .split(".")
    .filter((name) => /\D/.test(name))
    .toReversed();
}

export function controlAtFault(error: Error, form: ParentNode): Control | undefined {
  return namesIn(error).flatMap((name) => controlFor(name, form) ?? [])[0];
}

/** The hub's message, with the form's labels in place of the API's fields. */
export function inLabels(error: Error, form: ParentNode): string {
  const message = error.message.replace(/\b[a-z]+(?:[A-Z][a-z]+)+\b/g, (name, at: number) => {
    const label = at > 0 && labelOf(controlFor(name, form));
    return label ? `“${label}”` : name;
  });
  const field = error instanceof MemhubError ? error.field : undefined;
  if (!field || !message.startsWith(`${field} `)) return message;
  const words = (namesIn(error)[0] ?? field).replace(
    /[A-Z]/g,
    (letter) => ` ${letter.toLowerCase()}`,
  );
  const label = labelOf(controlAtFault(error, form));
  const subject = label ? `“${label}”` : words.charAt(0).toUpperCase() + words.slice(1);
  // The fault of `tags.2` is that of one tag, not of the whole list.
  const item = /\.(\d+)$/.exec(field)?.[1];
  return `${item ? `Item ${Number(item) + 1} of ` : ""}${subject}${message.slice(field.length)}`;
}
