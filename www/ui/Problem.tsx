/** A message from the core, in which `backticks` mark code. It is only ever shown as text. */
export function Message({ text }: { text: string }) {
  return <>{text.split("`").map((piece, at) => (at % 2 === 1 ? <code key={at}>{piece}</code> : piece))}</>;
}

export function Problem({ message }: { message: string | undefined }) {
  return message ? (
    <p class="problem" role="alert">
      <Message text={message} />
    </p>
  ) : null;
}
