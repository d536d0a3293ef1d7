import { useSignal } from "@preact/signals";
import { useLatest } from "../../worker/use-latest.ts";
import { Inline } from "../text/Markdown.tsx";
import { useDesk } from "../work/context.ts";
import { type Pin, picturesOf } from "../work/file.ts";
import { fullLink } from "../work/place.ts";

/** The pinned figures that belong here. One that is removed can be put back until the report is left. */
export function Pins({ belongs }: { belongs(figure: string): boolean }) {
  const { sheet, work } = useDesk();
  const removed = useSignal(new Map<string, Pin>());
  const listed = [...new Map([...removed.value, ...work.pins.all()])]
    .filter(([, { figure }]) => belongs(figure))
    .sort(([a], [b]) => (a < b ? -1 : 1));
  const kept = listed.map(([key]) => key).filter((key) => work.pins.get(key));
  return listed.map(([key, pin]) => {
    const { figure: id, note, seed, page, fragment } = pin;
    const [figure, isKept] = [sheet.figures.get(id), kept.includes(key)];
    const toggle = () => {
      removed.value = new Map(removed.value).set(key, pin);
      work.pins.set(key, isKept ? undefined : pin);
    };
    return (
      <figure key={key} class={isKept ? "pinned" : undefined}>
        {isKept && <Pictures pin={pin} />}
        {isKept && <Tables pin={pin} />}
        <figcaption>
          {isKept && (
            <>
              <b>
                Figure {figure?.number}
                {kept.length > 1 && ` (${kept.indexOf(key) + 1})`}.
              </b>{" "}
              <Inline text={figure?.caption ?? id} /> {note && `${note}. `}
              {seed !== undefined && `Seed ${seed}. `}
              <a href={fullLink(page, fragment)} target="_blank" rel="noopener noreferrer">
                Replay it
              </a>
              .{" "}
            </>
          )}
          <button type="button" class="quiet" onClick={toggle}>
            {isKept ? "Remove" : "Put the figure back"}
          </button>
        </figcaption>
      </figure>
    );
  });
}

function Tables({ pin: { tables } }: { pin: Pin }) {
  return tables.map((rows, at) => (
    <table key={at} class={rows.length >= 8 && rows.every((cells) => cells.length <= 2) ? "brief" : undefined}>
      <tbody>
        {rows.map((cells, row) => (
          <tr key={row}>
            {cells.map((cell, column) => (
              <td key={column} colSpan={column > 0 && cells.length === 2 ? 99 : 1}>
                <Inline text={cell} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  ));
}

/** Pictures that were pinned before plots had descriptions have none. */
function descriptionIn(svg: string): string {
  const [, escaped = ""] = /<desc>([^<]*)<\/desc>/.exec(svg) ?? [];
  return escaped.replace(/&#(\d{2});/g, (_, code) => String.fromCharCode(Number(code)));
}

/** Each is shown as an image, in which nothing can run or be fetched. */
function Pictures({ pin }: { pin: Pin }) {
  const { value: pictures = [], failure } = useLatest(pin.pictures, () => picturesOf(pin));
  return (
    <div class="pictures">
      {failure && <p class="flag">This picture is damaged.</p>}
      {pictures.map(({ title, svg }, at) => (
        <div key={at}>
          {pictures.length > 1 && <small>{title}</small>}
          <img
            alt={`${title}. ${descriptionIn(svg)}`}
            src={`data:image/svg+xml,${encodeURIComponent(svg.toWellFormed())}`}
          />
        </div>
      ))}
    </div>
  );
}
