import type { ComponentChildren } from "preact";

interface Props {
  on: boolean | undefined;
  onChange(on: boolean): void;
  title?: string;
  children: ComponentChildren;
}

export function Toggle({ on = false, onChange, title, children }: Props) {
  return (
    <label class="toggle" title={title}>
      <input type="checkbox" checked={on} onChange={({ currentTarget }) => onChange(currentTarget.checked)} />
      {children}
    </label>
  );
}
