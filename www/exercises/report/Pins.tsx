import { useLatest } from "../../worker/use-latest.ts";
import { Inline } from "../text/Markdown.tsx";
import { useDesk } from "../work/context.ts";
import { type Pin, picturesOf } from "../work/file.ts";
import { fullLink } from "../work/place.ts";

/** The pinned figures that belong here. */
export function Pins({ belongs }: { belongs(figure: string): boolean }) {
  const { sheet, work } = useDesk();
  const pins = [...work.pins.all()].filter(([, { figure }]) => belongs(figure)).sort(([a], [b]) => (a < b ? -1 : 1));
  return pins.map(([key, pin], at) => {
    const { figure: id, note, seed, page, fragment, tables } = pin;
    const figure = sheet.figures.get(id);
    return (
      <figure key={key} class="pinned">
        <Pictures pin={pin} />
        {tables.map((rows, at) => (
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
        ))}
        <figcaption>
          <b>
            Figure {figure?.number}
            {pins.length > 1 && ` (${at + 1})`}.
          </b>{" "}
          <Inline text={figure?.caption ?? id} /> {note && `${note}. `}
          {seed !== undefined && `Seed ${seed}. `}
          <a href={fullLink(page, fragment)} target="_blank" rel="noopener noreferrer">
            Replay it
          </a>
          .{" "}
          <button type="button" class="quiet" onClick={() => work.pins.set(key, undefined)}>
            Remove
          </button>
        </figcaption>
      </figure>
    );
  });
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
