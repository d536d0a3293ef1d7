// Serves the site from a store on the device, with one cache for each release.
//
// A release takes over as soon as all its files are stored. That cannot disturb an open tab: an asset's name holds a
// hash of its contents, and the caches of earlier releases stay for as long as a tab may need them.

import type { Release } from "./release.ts";

declare const self: ServiceWorkerGlobalScope;
/** The build puts this in front of the script. */
declare const RELEASE: Release;

const SITE = self.registration.scope;
/** Other sites on this origin share the store. */
const PREFIX = `mixwell ${SITE} `;
const CURRENT = PREFIX + RELEASE.id;
/** In the cache of an earlier release, the tabs that were open when it was replaced. */
const TABS = `${SITE}open-tabs`;

const releases = async () => (await caches.keys()).filter((name) => name.startsWith(PREFIX));

async function storedAsset(address: string): Promise<Response | undefined> {
  for (const cacheName of (await releases()).reverse()) {
    const response = await caches.match(address, { cacheName });
    if (response) return response;
  }
}

async function fetchAsset(address: string): Promise<Response> {
  for (const cache of ["default", "reload"] as const) {
    const response = await fetch(address, { cache, priority: "low" });
    // Some hosts answer for a missing file with a page, which the browser may then have cached.
    if (response.ok && !response.headers.get("Content-Type")?.includes("html")) return response;
  }
  throw new Error(`The host does not have ${address}.`);
}

async function fetchPage(address: string): Promise<Response> {
  const response = await fetch(address, { cache: "no-cache", priority: "low" });
  const isOurs = response.ok && (await response.clone().text()).includes(RELEASE.id);
  if (!isOurs) throw new Error(`The host has another release of ${address}.`);
  // A copy forgets any redirect, for which a navigation would refuse it.
  return new Response(response.body, response);
}

/** One file at a time leaves the connection to the page. Pages come last, so a stored page has all its assets. */
async function storeWhatIsMissing(): Promise<void> {
  const cache = await caches.open(CURRENT);
  const stored = new Set((await cache.keys()).map(({ url }) => url));
  const missing = (paths: string[]) => paths.map((path) => SITE + path).filter((address) => !stored.has(address));
  for (const address of missing(RELEASE.assets))
    await cache.put(address, (await storedAsset(address)) ?? (await fetchAsset(address)));
  for (const address of missing(RELEASE.pages)) await cache.put(address, await fetchPage(address));
}

/** The release just replaced always stays, since a tab that is still loading it is not listed yet. */
async function dropUnusedReleases(): Promise<void> {
  const clients = await self.clients.matchAll({ includeUncontrolled: true });
  const open = clients.filter(({ url }) => url.startsWith(SITE)).map(({ id }) => id);
  for (const name of await releases()) {
    const cache = await caches.open(name);
    const tabs: string[] | undefined = await (await cache.match(TABS))?.json();
    // A host can go back to an earlier release.
    if (name === CURRENT) await cache.delete(TABS);
    else if (!tabs) await cache.put(TABS, Response.json(open));
    else if (!tabs.some((id) => open.includes(id))) await caches.delete(name);
  }
}

async function servePage(request: Request, page: string): Promise<Response> {
  return (await caches.match(SITE + page, { cacheName: CURRENT }).catch(() => undefined)) ?? fetch(request);
}

async function serveAsset(request: Request): Promise<Response> {
  const response = (await storedAsset(request.url).catch(() => undefined)) ?? (await fetch(request));
  if (!response.ok || request.destination !== "worker") return response;
  // A worker obeys the policy that comes with its own script, and not its page's meta tag.
  const copy = new Response(response.body, response);
  copy.headers.append("Content-Security-Policy", RELEASE.policy);
  return copy;
}

async function install(): Promise<void> {
  await storeWhatIsMissing();
  await self.skipWaiting();
  // Chromium puts off the takeover for minutes if a request wakes the old worker just then, unless it is asked again.
  setTimeout(() => self.skipWaiting(), 1500);
}

self.oninstall = (event) => event.waitUntil(install());

self.onactivate = (event) => event.waitUntil(Promise.all([self.clients.claim(), dropUnusedReleases()]));

// Each visit sends a message, to mend a takeover that was put off, a forced reload that bypassed this worker, or a
// store that another site emptied.
self.onmessage = (event) =>
  event.waitUntil(Promise.allSettled([self.skipWaiting(), self.clients.claim(), storeWhatIsMissing()]));

// Anything else in the site's folder, another Mixwell included, is left to the browser.
self.onfetch = (event) => {
  const { method, url } = event.request;
  if (method !== "GET" || !url.startsWith(SITE)) return;
  const path = url.slice(SITE.length).replace(/[?#].*/, "") || "index.html";
  // Some hosts drop the extension.
  const page = RELEASE.pages.find((name) => name === path || name === `${path}.html`);
  if (page) event.respondWith(servePage(event.request, page));
  else if (path.startsWith("assets/")) event.respondWith(serveAsset(event.request));
};
