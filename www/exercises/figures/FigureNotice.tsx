import { useState } from "preact/hooks";
import { asEngine, engineNotice } from "../../api/engine.ts";
import { unpack } from "../../api/link.ts";
import { Notice } from "../../page/Notice.tsx";
import { useLatest } from "../../worker/use-latest.ts";
import { keyOf, sceneOf } from "../engine/scene.ts";
import type { Figure } from "../format/figure.ts";
import { useDesk } from "../work/context.ts";
import { isRandom } from "./pin.ts";

/** Says so if another engine made the link to a figure, until one of its controls is changed. */
export function FigureNotice({ figure, packed }: { figure: Figure; packed: string }) {
  const { sheet, work } = useDesk();
  const scene = sceneOf(sheet, figure, work);
  const [opened] = useState(() => keyOf(scene));
  const { value: engine } = useLatest(packed, async () => asEngine((await unpack(packed)).engine));
  return <Notice text={isRandom(scene) && keyOf(scene) === opened ? engineNotice("link", engine) : undefined} />;
}
