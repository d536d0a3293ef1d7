import { Problem } from "../ui/Problem.tsx";

export function Refusal({ message }: { message: string }) {
  return (
    <main class="refusal">
      <h2>This link did not open</h2>
      <Problem message={message} />
      <a href={location.pathname}>Start afresh</a>
    </main>
  );
}
