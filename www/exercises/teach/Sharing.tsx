import { useState } from "preact/hooks";
import { Copyable, embedding } from "../../page/TeachingLink.tsx";
import { count } from "../../ui/format.ts";
import type { Sheet } from "../format/sheet.ts";
import { fullLink, hrefOf } from "../work/place.ts";

export function Sharing({ sheet, address }: { sheet: Sheet; address: string }) {
  const [chosen, choose] = useState("");
  const figure = sheet.figures.has(chosen) ? chosen : [...sheet.figures.keys()][0];
  const link = fullLink("Exercises", hrefOf(address));
  return (
    <>
      <button type="button" class="primary" popovertarget="sharing">
        Share
      </button>
      <div id="sharing" class="popover sharing" popover="auto">
        <Copyable label="Link to the sheet" text={link} />
        <p class="hint">
          The whole sheet is in the link, answers included, so a determined student can read them. It has{" "}
          {count(link.length)} characters. Chat and mail programs may cut it, so put it on a course page, or share the
          file.
        </p>
        {figure && (
          <>
            <select
              aria-label="Figure to embed"
              value={figure}
              onChange={({ currentTarget }) => choose(currentTarget.value)}
            >
              {[...sheet.figures.values()].map(({ id, number }) => (
                <option key={id} value={id}>
                  Figure {number}: {id}
                </option>
              ))}
            </select>
            <Copyable
              label="HTML to embed it"
              text={embedding(fullLink("Exercises", hrefOf(address, "figure", figure)))}
            />
            <p class="hint">On its own, a figure uses the model answers.</p>
          </>
        )}
      </div>
    </>
  );
}
