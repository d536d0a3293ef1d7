// Hides or locks parts of a page, by name. A link asks for it, as in `?hide=header,run&lock=target`,
// and so does a figure in an exercise. docs/instructors.md lists the names.

import { type ComponentChildren, createContext } from "preact";
import { useContext } from "preact/hooks";

const asked = (what: string) => new URLSearchParams(location.search).get(what)?.split(",") ?? [];

export const Restrictions = createContext({ hide: asked("hide"), lock: asked("lock") });

export function useShown(): (name: string) => boolean {
  const { hide } = useContext(Restrictions);
  return (name) => !hide.includes(name);
}

export function Region({ name, children }: { name: string; children: ComponentChildren }) {
  const { hide, lock } = useContext(Restrictions);
  if (hide.includes(name)) return null;
  return lock.includes(name) ? (
    <fieldset class="locked" disabled>
      {children}
    </fieldset>
  ) : (
    children
  );
}
