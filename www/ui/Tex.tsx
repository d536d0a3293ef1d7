import { signal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { useScrollStops } from "./use-scroll-stops.ts";
import "katex/dist/katex.min.css";

const katex = signal<Pick<typeof import("katex").default, "render"> | undefined>(undefined);
import("katex").then(
  (module) => (katex.value = module.default),
  // If the typesetter cannot be fetched, the source is better than a gap.
  () => (katex.value = { render: (source, element) => element.replaceChildren(source) }),
);

/** Typeset mathematics. A long formula wraps at its operators. */
export function Tex({ source }: { source: string }) {
  const element = useRef<HTMLSpanElement>(null);
  const typesetter = katex.value;
  // After painting, so that typesetting never delays a new run's first picture.
  useEffect(() => {
    typesetter?.render(source, element.current as HTMLElement, { throwOnError: false, strict: false });
  }, [source, typesetter]);
  return <span ref={element} />;
}

/** Typesetting more than this would hold up the page, and nobody would read it. */
const MOST_CHARACTERS = 2500;

export function Formulas({ lines, display = false }: { lines: readonly string[]; display?: boolean }) {
  const element = useRef<HTMLDivElement>(null);
  useScrollStops(element, ".formulas", lines.join());
  let characters = 0;
  const shown = lines.filter((line) => {
    characters += line.length;
    return characters <= MOST_CHARACTERS;
  });
  return (
    <div ref={element} class="formulas">
      {shown.map((line, at) => (
        <div key={at}>
          <Tex source={display ? `\\displaystyle ${line}` : line} />
        </div>
      ))}
      {shown.length < lines.length && <p class="hint">The rest is too long to typeset.</p>}
    </div>
  );
}
