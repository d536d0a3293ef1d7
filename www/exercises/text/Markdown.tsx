import { useMemo, useRef } from "preact/hooks";
import { useScrollStops } from "../../ui/use-scroll-stops.ts";
import "katex/dist/katex.min.css";
import { toHtml, typeset } from "./to-html.ts";

/** The only place where text becomes HTML. `to-html.ts` escapes everything that it is given. */
function Rendered({ tag: Tag, html, name }: { tag: "div" | "span"; html: string; name?: string }) {
  const element = useRef<HTMLDivElement>(null);
  useScrollStops(element, ".katex-display", html);
  return <Tag ref={element} class={name} dangerouslySetInnerHTML={{ __html: html }} />;
}

export function Markdown({ text }: { text: string }) {
  return <Rendered tag="div" name="prose" html={useMemo(() => toHtml(text), [text])} />;
}

export function Inline({ text }: { text: string }) {
  return <Rendered tag="span" html={useMemo(() => toHtml(text, true), [text])} />;
}

/** Unlike the other pages' `Tex`, it is there in the first paint, and so in a printed or saved report. */
export function Mathematics({ source }: { source: string }) {
  return <Rendered tag="span" html={useMemo(() => typeset(source), [source])} />;
}
