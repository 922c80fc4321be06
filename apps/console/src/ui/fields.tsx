import { useId, type ComponentProps, type ReactNode } from "react";

export interface Option<Value extends string = string> {
  value: Value;
  label: string;
  hint?: string;
}

interface FieldProps {
  label: string;
  hint?: string;
}

export function Field({
  label,
  hint,
  children,
}: FieldProps & { children: (id: string) => ReactNode }): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children(id)}
      {hint && <small>{hint}</small>}
    </div>
  );
}

export function Input({ label, hint, ...input }: FieldProps & ComponentProps<"input">): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(id) => <input id={id} className="input" autoComplete="off" {...input} />}
    </Field>
  );
}

export function Select({
  label,
  hint,
  options,
  ...select
}: FieldProps & ComponentProps<"select"> & { options: Option[] }): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(id) => (
        <select id={id} className="input" {...select}>
          <Options options={options} />
        </select>
      )}
    </Field>
  );
}

export function Options({ options }: { options: Option[] }): ReactNode {
  return options.map(({ value, label }) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));
}

export function Reason({ required }: { required?: boolean }): ReactNode {
  const placeholder = required ? "Kept in the audit trail" : "Optional, kept in the audit trail";
  return (
    <Input
      label="Reason"
      name="reason"
      maxLength={2000}
      required={required}
      placeholder={placeholder}
    />
  );
}

interface ChoicesProps<Value extends string> {
  label: string;
  name: string;
  options: Option<Value>[];
  /** Without one, the form can't be sent until a choice is made. */
  initial?: Value;
  onChange?: (value: Value) => void;
}

export function Choices<Value extends string>({
  label,
  name,
  options,
  initial,
  onChange,
}: ChoicesProps<Value>): ReactNode {
  return (
    <fieldset className="choices">
      <legend>{label}</legend>
      {options.map(({ value, label, hint }) => (
        <label key={value}>
          <input
            type="radio"
            name={name}
            value={value}
            required
            defaultChecked={value === initial}
            onChange={() => onChange?.(value)}
          />
          <strong>{label}</strong>
          <small>{hint}</small>
        </label>
      ))}
    </fieldset>
  );
}
