// The review page: its views, and going on to the next record.

import { all, count, on, one, visible } from "../dom.js";
import { onKey } from "../keys.js";
import { say } from "../notices.js";
import { loadParts, show, whenShown } from "../page.js";

const PAST = { open: "Opened", close: "Closed", retain: "Retained", consult: "Sent for consultation" };
const VERDICTS = { "/api/decide": null, "/api/approve": "Approved", "/api/send-back": "Sent back" };

/** The second half of a double click must not decide the next record. */
const UNSEEN_MS = 350;

let view, lastView;

/** The record on the screen, and the newest event that it takes into account. */
export function current() {
  const record = one("#record");
  return record && { ref: record.dataset.ref, seen: Number(record.dataset.seen) };
}

export function setView(name) {
  [view, lastView] = [name, view === "preview" ? lastView : view];
  for (const each of all("[data-shown-in]")) each.hidden = !each.dataset.shownIn.split(" ").includes(name);
  for (const button of all("[data-view]")) button.ariaPressed = button.dataset.view === name;
  loadParts();
}

/** Points out the marks that belong to a line of the side panel. */
export function point(key, { scroll }) {
  all("#reading .pointed").forEach((mark) => mark.classList.remove("pointed"));
  const marks = all(`#reading [data-keys~="${key}"]`);
  marks.forEach((mark) => mark.classList.add("pointed"));
  if (!scroll) return;
  if (view === "preview") setView(lastView);
  marks[0]?.closest("details")?.setAttribute("open", "");
  marks.find(visible)?.scrollIntoView({ block: "nearest" });
}

whenShown((again) => {
  if (!current()) return;
  const found = one("#reading .found");
  setView(again ? view : one(".page[data-page]") ? "pages" : "text");
  one("#reading").focus({ preventScroll: true });
  if (found && !again) all("#reading .found").find(visible)?.scrollIntoView({ block: "center" });
});

onKey((event) => {
  const key = event.key.toLowerCase();
  if (!one("[data-view]")) return false;
  if (key === "p") setView(view === "preview" ? lastView : "preview");
  else if (key === "v" && one("[data-view=pages]")) setView(view === "text" ? "pages" : "text");
  else return false;
  return true;
});

on("click", "[data-view]", ({ dataset }) => setView(dataset.view));

on("click", "#show-hidden", () => {
  if (view === "preview") setView(lastView);
  one(".hidden-part").scrollIntoView({ block: "start" });
  one("#reading").focus({ preventScroll: true });
});

on("click", "[data-reveal]", ({ dataset }) => point(dataset.reveal, { scroll: true }));

on("asking", '.desk [data-api="/api/decide"]', (_, { detail }) => {
  detail.body.refs.push(...JSON.parse(one("#copies:checked")?.dataset.refs ?? "[]"));
});

on("answered", ".desk [data-api]", (_, { detail }) => {
  const { path, body, result } = detail;
  if (path in VERDICTS) {
    const [next, title] = [one("#record").dataset.next, one("#record-title").textContent];
    const wanting = result.wants_reason?.length ? ` ${result.wants_reason.join(", ")} calls for a reason.` : "";
    say(`${VERDICTS[path] ?? PAST[body.outcome]}: “${title}”.${wanting}`);
    detail.follow = () => show(next).then(() => new Promise((go) => setTimeout(go, UNSEEN_MS)));
  } else if (result.reopened?.length) {
    say(`More would now go out, so ${count(result.reopened.length, "opened record")} returned to the queue.`);
  }
});
