import * as Popover from "@radix-ui/react-popover";
import { Command } from "cmdk";
import { Check, ChevronDown, Search } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState, type ReactNode } from "react";
import { Input, type Option } from "./fields";
import { useShortcut } from "./use-shortcut";

const TYPING_PAUSE_MS = 250;
export const LONGEST_SEARCH = 200;

interface SearchBoxProps {
  label: string;
  value: string;
  onChange: (value: string) => unknown;
}

export function SearchBox({ label, value, onChange }: SearchBoxProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const [draft, setDraft] = useState<string | null>(null);
  const commit = useEffectEvent((text: string) => {
    onChange(text);
    setDraft(null);
  });
  useEffect(() => {
    if (draft === null) return undefined;
    const timer = setTimeout(() => commit(draft), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft]);
  useShortcut("slash", () => input.current?.focus());

  return (
    <label className="search-box">
      <Search />
      <input
        ref={input}
        type="search"
        maxLength={LONGEST_SEARCH}
        aria-label={label}
        placeholder={label}
        value={draft ?? value}
        onChange={({ target }) => setDraft(target.value)}
      />
    </label>
  );
}

function Chip({
  label,
  chosen,
  children,
}: {
  label: string;
  chosen: string;
  children: ReactNode;
}): ReactNode {
  return (
    <Popover.Root>
      <Popover.Trigger className="chip" data-chosen={chosen !== ""}>
        {label}
        {chosen && <strong className="clip">{chosen}</strong>}
        <ChevronDown />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="popover"
          aria-label={label}
          align="start"
          sideOffset={6}
          collisionPadding={8}
        >
          {children}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

interface FilterProps<Value extends string, Chosen> {
  label: string;
  options: Option<Value>[];
  value: Chosen;
  onChange: (value: Chosen) => unknown;
}

export function AnyOf<Value extends string>({
  label,
  options,
  value: chosen,
  onChange,
}: FilterProps<Value, Value[]>): ReactNode {
  const names = chosen.map(
    (value) => options.find((option) => option.value === value)?.label ?? value,
  );
  const toggle = (value: Value): unknown =>
    onChange(
      chosen.includes(value) ? chosen.filter((other) => other !== value) : [...chosen, value],
    );
  return (
    <Chip label={label} chosen={names.length > 2 ? `${names.length} chosen` : names.join(", ")}>
      <Command
        label={label}
        filter={(_id, search, [name = ""] = []) =>
          Number(name.toLowerCase().includes(search.toLowerCase()))
        }
      >
        <Command.Input placeholder={`${label}…`} />
        <Command.List>
          <Command.Empty>Nothing matches.</Command.Empty>
          {options.map(({ value, label }) => (
            <Command.Item
              key={value}
              value={value}
              keywords={[label]}
              aria-checked={chosen.includes(value)}
              onSelect={() => toggle(value)}
            >
              <span className="tick">{chosen.includes(value) && <Check />}</span>
              <span className="clip">{label}</span>
            </Command.Item>
          ))}
        </Command.List>
      </Command>
    </Chip>
  );
}

export function OneOf<Value extends string>({
  value,
  onChange,
  ...filter
}: FilterProps<Value, Value | null>): ReactNode {
  return (
    <AnyOf
      {...filter}
      value={value ? [value] : []}
      onChange={(values) => onChange(values.at(-1) ?? null)}
    />
  );
}

/** For a value out of too many to list. Enter applies it. */
export function Exactly({
  label,
  field,
  value,
  onChange,
}: {
  label: string;
  field: string;
  value: string | null;
  onChange: (value: string | null) => unknown;
}): ReactNode {
  return (
    <Chip label={label} chosen={value ?? ""}>
      <form
        className="stack padded"
        onSubmit={(event) => {
          event.preventDefault();
          const typed = new FormData(event.currentTarget).get("value") as string;
          onChange(typed.trim() ? typed : null);
        }}
      >
        <Input
          label={field}
          name="value"
          defaultValue={value ?? ""}
          hint="Press Enter to apply it."
        />
      </form>
    </Chip>
  );
}

/** Two days, as `2026-03-01`, both included. */
export interface Days {
  from: string | null;
  to: string | null;
}

export function DateRange({
  from,
  to,
  onChange,
}: Days & { onChange: (days: Partial<Days>) => unknown }): ReactNode {
  const chosen = from && to ? `${from} to ${to}` : from ? `from ${from}` : to ? `until ${to}` : "";
  return (
    <Chip label="Date" chosen={chosen}>
      <div className="stack padded">
        <Input
          label="From"
          type="date"
          defaultValue={from ?? ""}
          onChange={({ target }) => onChange({ from: target.value || null })}
        />
        <Input
          label="To"
          type="date"
          defaultValue={to ?? ""}
          onChange={({ target }) => onChange({ to: target.value || null })}
        />
      </div>
    </Chip>
  );
}

/** The first moment in the days and the first one after them, in the viewer's time zone. */
export function momentsOf({ from, to }: Days): { since?: string; until?: string } {
  // Unlike `toISOString`, `toJSON` gives null for a day that someone mistyped in the URL.
  return {
    since: from ? new Date(`${from}T00:00`).toJSON() : undefined,
    until: to ? new Date(`${to}T24:00`).toJSON() : undefined,
  };
}

export function ClearFilters({ onClick }: { onClick: () => unknown }): ReactNode {
  return (
    <button className="button ghost" onClick={() => onClick()}>
      Clear filters
    </button>
  );
}
