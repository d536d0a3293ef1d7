import { useSignal } from "@preact/signals";
import type { Address } from "../../page/address.ts";
import { lazy } from "../../ui/lazy.tsx";

const Gallery = lazy(async () => (await import("./Gallery.tsx")).Gallery);

/** A phone's header has no room for it, so there it is the `narrow` one, below the plot, that shows. */
export function GalleryButton({ address, narrow = false }: { address: Address; narrow?: boolean }) {
  const isOpen = useSignal(false);
  return (
    <>
      <button
        type="button"
        class={narrow ? "narrow-only" : "wide-only"}
        aria-haspopup="dialog"
        onClick={() => (isOpen.value = true)}
      >
        {narrow ? "Gallery of scenes" : "Gallery"}
      </button>
      {isOpen.value && <Gallery address={address} onClose={() => (isOpen.value = false)} />}
    </>
  );
}
