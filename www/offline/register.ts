// Has the site stored for use with no network, once the page has started. The build adds this to every page.

import { announceRelease } from "./notice.ts";

const SCRIPT = new URL("service-worker.js", location.href).href;

/** The core is several times what the page has fetched by `load`, and storing must not compete with it. */
const startingMilliseconds = () => Math.min(Math.max(6 * performance.now(), 2000), 20_000);

async function store(): Promise<void> {
  try {
    const registration = await navigator.serviceWorker.register(SCRIPT);
    if (registration.active) await registration.update().catch(() => {});
    // Waking the active worker while it is being replaced makes Chromium put off the change for minutes.
    if (!registration.installing) (registration.waiting ?? registration.active)?.postMessage("visit");
  } catch {
    // There is no network just now, or the browser allows no storage. The page works as it is.
  }
}

function watch(workers: ServiceWorkerContainer): void {
  let { controller } = workers;
  workers.addEventListener("controllerchange", () => {
    if (controller?.scriptURL === SCRIPT) announceRelease();
    controller = workers.controller;
  });
  addEventListener("load", () =>
    setTimeout(() => {
      void store();
      addEventListener("online", store);
      document.addEventListener("visibilitychange", () => document.hidden || store());
    }, startingMilliseconds()),
  );
}

try {
  watch(navigator.serviceWorker);
} catch {
  // Plain HTTP and sandboxed frames have no service workers.
}
