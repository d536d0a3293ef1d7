import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import icon from "../icon.svg";
import { CloseButton, Dialog } from "../ui/Dialog.tsx";
import { useShown } from "../ui/restrictions.tsx";
import { KeysHelp } from "./KeysHelp.tsx";
import { PAGES, type PageName, wayBackTo } from "./pages.ts";

interface Props {
  page: PageName;
  help: ComponentChildren;
  /** The page's own actions. */
  children: ComponentChildren;
}

export function Masthead({ page, help, children }: Props) {
  const isHelping = useSignal(false);
  if (!useShown()("header")) return null;
  return (
    <header>
      <h1>
        <img src={icon} alt="" width="22" height="22" />
        <span>Mixwell</span>
      </h1>
      <nav aria-label="Pages">
        {(Object.keys(PAGES) as PageName[]).map((name) => (
          <a
            key={name}
            href={name === page ? undefined : wayBackTo(name)}
            aria-current={name === page ? "page" : undefined}
          >
            {name}
          </a>
        ))}
      </nav>
      <div class="actions">
        {children}
        <button type="button" aria-haspopup="dialog" onClick={() => (isHelping.value = true)}>
          Help
        </button>
      </div>
      {isHelping.value && (
        <Dialog label="Help" onClose={() => (isHelping.value = false)}>
          <CloseButton />
          {help}
          <KeysHelp />
        </Dialog>
      )}
    </header>
  );
}
