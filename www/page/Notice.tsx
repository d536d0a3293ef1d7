/** A word about the link that was opened. It is no error, so it is shown as a note. */
export function Notice({ text }: { text: string | undefined }) {
  return text ? (
    <p class="finding note" role="status">
      {text}
    </p>
  ) : null;
}
