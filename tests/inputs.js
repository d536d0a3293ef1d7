// Makes inputs that no page would write.

import { deflateSync } from "node:zlib";

export const many = (length, make) => Array.from({ length }, (_, at) => make(at));

/** A link that holds exactly this text, or this value as JSON. */
export const packed = (contents) =>
  `#v1.${deflateSync(typeof contents === "string" ? contents : JSON.stringify(contents)).toString("base64url")}`;
