// Serves the site on loopback.

import { once } from "node:events";
import { createServer } from "node:http";
import sirv from "sirv";
import { POLICY } from "./policy.js";

const LOOPBACK = "127.0.0.1";

/** Resolves to the site's address. @param {string} site @param {number} port */
export async function serve(site, port) {
  const files = sirv(site, {
    // Files are looked up for each request, so a rebuilt site is served without a restart.
    dev: true,
    etag: true,
    setHeaders: (response) => response.setHeader("Content-Security-Policy", POLICY),
  });
  const server = createServer(files).listen(port, LOOPBACK);
  await once(server, "listening").catch((error) => {
    const problem = error.code === "EADDRINUSE" ? "is in use, perhaps by Mixwell" : `cannot be used (${error.code})`;
    throw new Error(`Port ${port} ${problem}. Choose another with --port.`);
  });
  return `http://${LOOPBACK}:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`;
}
