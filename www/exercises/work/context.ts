import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Opened } from "./place.ts";
import type { Work } from "./work.ts";

/** A sheet, and somebody's work on it. */
export interface Desk extends Opened {
  work: Work;
}

export const DeskContext = createContext<Desk | undefined>(undefined);

export const useDesk = () => useContext(DeskContext) as Desk;
