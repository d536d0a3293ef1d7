import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  class?: string;
  label: string;
  onClose(): void;
  children: ComponentChildren;
}

/** Open for as long as it is rendered. Afterwards the focus goes back to where it was. */
export function Dialog({ label, children, ...attributes }: Props) {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  return (
    <dialog ref={element} aria-label={label} {...attributes}>
      {children}
    </dialog>
  );
}

export function CloseButton() {
  return (
    <form method="dialog">
      <button type="submit">Close</button>
    </form>
  );
}
