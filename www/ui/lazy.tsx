import { signal } from "@preact/signals";
import type { FunctionComponent } from "preact";
import { Problem } from "./Problem.tsx";

export const NOT_FETCHED = "This part could not be fetched. Check the connection, and reload the page.";

/** A component whose code is fetched when it is first shown. */
export function lazy<Props extends object>(load: () => Promise<FunctionComponent<Props>>): FunctionComponent<Props> {
  const loaded = signal<FunctionComponent<Props> | undefined>(undefined);
  let isAskedFor = false;
  return (props) => {
    if (!isAskedFor)
      load()
        .catch(() => () => <Problem message={NOT_FETCHED} />)
        .then((component) => (loaded.value = component));
    isAskedFor = true;
    return loaded.value ? <loaded.value {...props} /> : null;
  };
}
