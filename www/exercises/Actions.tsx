// The header's buttons, and the notices about saved work that go under it.

import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { Masthead } from "../page/Masthead.tsx";
import { FileButton } from "../ui/FileButton.tsx";
import { Message } from "../ui/Problem.tsx";
import { markAll } from "./engine/marks.ts";
import { Help } from "./Help.tsx";
import type { Desk } from "./work/context.ts";
import type { WorkFile } from "./work/file.ts";
import { openFile, saveWork } from "./work/files.ts";
import { hrefOf, type Opened, openSheet } from "./work/place.ts";
import { hasUnsavedWork, isStorageRefused } from "./work/shelf.ts";
import { Work } from "./work/work.ts";

export function Actions({ desk }: { desk?: Desk }) {
  const notice = useSignal<string | undefined>(undefined);
  const clash = useSignal<{ opened: Opened; file: WorkFile; count: number } | undefined>(undefined);

  const take = ({ sheet, address }: Opened, file: WorkFile, winner: "file" | "browser") => {
    void markAll(sheet, Work.on(sheet.id).take(file, winner));
    [clash.value, notice.value] = [undefined, "The work in the file is loaded."];
    if (address !== desk?.address) location.hash = hrefOf(address);
  };
  const open = async ([chosen]: File[]) => {
    [clash.value, notice.value] = [undefined, undefined];
    try {
      const { address, work: file } = await openFile(chosen as File, desk);
      if (!file) return location.assign(hrefOf(address));
      const opened = await openSheet(address);
      const count = Work.on(opened.sheet.id).clashes(file).length;
      if (count > 0) clash.value = { opened, file, count };
      else take(opened, file, "file");
    } catch (error) {
      notice.value = (error as Error).message;
    }
  };

  const isUnsaved = hasUnsavedWork.value;
  useEffect(() => {
    const warn = (event: Event) => isUnsaved && event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [isUnsaved]);

  const asked = clash.value;
  return (
    <div class="top">
      <Masthead page="Exercises" help={<Help />}>
        {desk && (
          <>
            <a class="button primary" href={hrefOf(desk.address, "report")}>
              Report
            </a>
            <button type="button" title="Save your work on this sheet as a file" onClick={() => saveWork(desk)}>
              Save
            </button>
          </>
        )}
        <FileButton accept=".json,.md,.markdown,.txt" onChoose={open}>
          Open
        </FileButton>
      </Masthead>
      {desk && (isUnsaved || isStorageRefused()) && (
        <p class="notice warning" role="alert">
          {isStorageRefused()
            ? "This browser refuses to store your work, so it will be gone when you leave the page."
            : "This browser’s storage is full, so your latest work is not stored. Removing pinned figures makes room."}
          <button type="button" onClick={() => saveWork(desk)}>
            Save it as a file
          </button>
        </p>
      )}
      {notice.value && (
        <p class="notice" role="alert">
          <span>
            <Message text={notice.value} />
          </span>
          <button type="button" onClick={() => (notice.value = undefined)}>
            Close
          </button>
        </p>
      )}
      {asked && (
        <p class="notice warning" role="alert">
          The file and this browser differ on {asked.count} {asked.count === 1 ? "answer" : "answers"}. Which should
          stay?
          <button type="button" onClick={() => take(asked.opened, asked.file, "file")}>
            The file’s
          </button>
          <button type="button" onClick={() => take(asked.opened, asked.file, "browser")}>
            This browser’s
          </button>
          <button type="button" onClick={() => (clash.value = undefined)}>
            Cancel
          </button>
        </p>
      )}
    </div>
  );
}
