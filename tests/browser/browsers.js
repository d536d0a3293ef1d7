// Starts an installed Chromium or Firefox, for Playwright to drive.

import { chromium, firefox } from "playwright-core";
import { findChromium } from "../../scripts/chromium.js";
import { findFirefox } from "../../scripts/firefox.js";

/**
 * Playwright speaks a later WebDriver BiDi than Firefox ESR, in two ways. It sets media features for every context,
 * by a command that Firefox lacks, and it ignores a download that has no id.
 */
function speakOlderBidi(browser) {
  const connection = browser._connection.toImpl(browser)._connection;
  const [session, transport] = [connection.browserSession, connection._transport];
  const [send, receive] = [session.send.bind(session), transport.onmessage];
  session.send = async (command, parameters) =>
    command === "emulation.setMediaFeaturesOverride" ? {} : send(command, parameters);
  transport.onmessage = (message) => {
    if (message.method?.startsWith("browsingContext.download")) message.params.download ??= message.params.url;
    receive(message);
  };
}

/** The stock Firefox, through WebDriver BiDi. Playwright's usual Firefox is a patched build that it must download. */
async function startFirefox() {
  const executablePath = findFirefox();
  if (!executablePath) throw new Error("No Firefox was found. Install it, or set FIREFOX to its path.");
  const browser = await firefox.launch({
    channel: "moz-firefox",
    executablePath,
    firefoxUserPrefs: { "dom.events.testing.asyncClipboard": true, "dom.ipc.processPrelaunch.enabled": false },
  });
  speakOlderBidi(browser);
  return browser;
}

/**
 * Chromium would otherwise start a spare renderer, and one for its address bar, with every context.
 * A second list replaces Playwright's own, so this one repeats those that keep the browser quiet and steady.
 */
const UNWANTED_FEATURES = [
  ["SpareRendererForSitePerProcess", "PreloadTopChromeWebUI", "WebUIOmniboxPopup", "WebUIOmniboxAimPopup"],
  ["AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "PaintHolding", "HttpsUpgrades"],
  ["MediaRouter", "OptimizationHints", "NetworkTimeServiceQuerying", "AimEnabled", "PreconnectToSearch"],
].flat();

function startChromium(isLean) {
  const args = isLean ? ["--disable-gpu", `--disable-features=${UNWANTED_FEATURES}`] : [];
  return chromium.launch({ executablePath: findChromium(), args });
}

/** `context` is what each browser's pages need, beyond its defaults. */
export const BROWSERS = {
  chromium: {
    start: startChromium,
    // Every context is a new device, and would store the whole site. The offline tests make their own contexts.
    context: { permissions: ["clipboard-read", "clipboard-write"], serviceWorkers: "block" },
  },
  firefox: { start: startFirefox, context: {} },
};
