import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { mounted, save } from "../plots/exports.ts";
import { count } from "../ui/format.ts";
import { lazy } from "../ui/lazy.tsx";
import { Masthead } from "./Masthead.tsx";
import type { PageName } from "./pages.ts";

const TeachingLink = lazy(async () => (await import("./TeachingLink.tsx")).TeachingLink);

interface Props {
  page: PageName;
  /** Brings the address up to date and returns it. Left out when there is nothing to share. */
  link?: () => Promise<string>;
  /** What the link leaves out, if anything. */
  caveat?: string;
  /** Saves the work as a file, which is offered when the link is long. With `only`, no link can hold the work. */
  file?: { save(): void; only: boolean };
  /** Entries for the Export menu, before the plots. */
  exports: ComponentChildren;
  help: ComponentChildren;
  /** The page's own actions, before the others. */
  children?: ComponentChildren;
}

/** Some chat and mail programs cut links that are longer. */
const SAFE_LINK_LENGTH = 2000;

/** The masthead of a page whose work can be shared and exported. */
export function Header({ page, link, caveat, file, exports, help, children }: Props) {
  const isTeaching = useSignal(false);
  const shared = useSignal<{ address: string; copied: boolean } | undefined>(undefined);

  const share = async () => {
    if (file?.only) return;
    const address = await (link as () => Promise<string>)();
    // A page served over plain HTTP has no clipboard, and a browser may refuse it.
    const copied = await (navigator.clipboard?.writeText(address).then(
      () => true,
      () => false,
    ) ?? false);
    shared.value = { address, copied };
  };

  return (
    <Masthead page={page} help={help}>
      {children}
      <button
        type="button"
        class="primary"
        popovertarget="shared"
        popovertargetaction="show"
        disabled={!link}
        onClick={share}
      >
        Share
      </button>
      <button type="button" popovertarget="exports" disabled={!link}>
        Export
      </button>

      <div id="shared" class="popover" popover="auto">
        {file?.only ? (
          <p role="status">
            <strong>The table is too large for a link.</strong> Share the file instead: dropped on this page, it replays
            the run exactly.
          </p>
        ) : (
          <>
            <p role="status">
              {shared.value && <strong>{shared.value.copied ? "Link copied." : "Copy this link."}</strong>} It replays
              this run exactly. {caveat}
            </p>
            <input
              type="text"
              readOnly
              aria-label="Link"
              value={shared.value?.address}
              onFocus={({ currentTarget }) => currentTarget.select()}
            />
            {shared.value && shared.value.address.length > SAFE_LINK_LENGTH && (
              <p class="hint">
                It has {count(shared.value.address.length)} characters, and some chat and mail programs cut links that
                long.
              </p>
            )}
          </>
        )}
        {file && (file.only || (shared.value?.address.length ?? 0) > SAFE_LINK_LENGTH) && (
          <button type="button" onClick={file.save}>
            Save the experiment as a file
          </button>
        )}
        {shared.value && !file?.only && (
          <details onToggle={() => (isTeaching.value = true)}>
            <summary>Hide or lock controls, or embed</summary>
            {isTeaching.value && <TeachingLink page={page} address={shared.value.address} />}
          </details>
        )}
      </div>
      <div id="exports" class="popover menu" popover="auto">
        {exports}
        <PlotExports />
      </div>
    </Masthead>
  );
}

function PlotExports() {
  return mounted.value.map((plot, at) => (
    <div class="formats" key={at}>
      <span title={plot.title}>{plot.title}</span>
      {(["PNG", "SVG"] as const).map((format) => (
        <button
          type="button"
          key={format}
          aria-label={`${plot.title} ${format}`}
          popovertarget="exports"
          onClick={() => save(plot, format)}
        >
          <small>{format}</small>
        </button>
      ))}
    </div>
  ));
}
