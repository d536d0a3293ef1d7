import { Problem } from "../ui/Problem.tsx";

interface Props {
  title?: string;
  message: string;
  /** Starting afresh would not help. */
  isFinal?: boolean;
}

export function Refusal({ title = "This link did not open", message, isFinal }: Props) {
  return (
    <main class="refusal">
      <h2>{title}</h2>
      <Problem message={message} />
      {!isFinal && <a href={location.pathname}>Start afresh</a>}
    </main>
  );
}
