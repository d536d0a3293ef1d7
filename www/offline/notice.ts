// Tells an open tab of a new release. Reloading is left to the student, since it starts a run again.

import "./notice.css";

const notice = Object.assign(document.createElement("div"), { className: "release-notice", role: "status" });

const button = (textContent: string, onclick: () => void) =>
  Object.assign(document.createElement("button"), { type: "button", textContent, onclick });

export function announceRelease(): void {
  notice.replaceChildren(
    "A new version of Mixwell is ready.",
    button("Reload", () => location.reload()),
    button("Later", () => notice.remove()),
  );
  document.body.append(notice);
}
