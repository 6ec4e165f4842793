// The review page: its views, its suggestions, and going on to the next record.

import { all, clamp, on, one, visible } from "../dom.js";
import { onKey } from "../keys.js";
import { say } from "../notices.js";
import { loadParts, show, whenShown } from "../page.js";

const PAST = { open: "Opened", close: "Closed", retain: "Retained", consult: "Sent for consultation" };
const VERDICTS = { "/api/decide": null, "/api/approve": "Approved", "/api/send-back": "Sent back" };

/** The second half of a double click must not decide the next record. */
const UNSEEN_MS = 350;

let view, lastView, offer;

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
function point(key, { scroll }) {
  all("#reading .pointed").forEach((mark) => mark.classList.remove("pointed"));
  const marks = all(`#reading [data-keys~="${key}"]`);
  marks.forEach((mark) => mark.classList.add("pointed"));
  if (!scroll) return;
  if (view === "preview") setView(lastView);
  marks[0]?.closest("details")?.setAttribute("open", "");
  marks.find(visible)?.scrollIntoView({ block: "nearest" });
}

function selectOffer(position, { scroll }) {
  const offers = all("[data-offer]");
  offer = clamp(position, 0, offers.length - 1);
  offers.forEach((each, index) => (each.ariaCurrent = index === offer));
  if (!offers.length) return;
  point(offers[offer].dataset.offer, { scroll });
  if (scroll) offers[offer].scrollIntoView({ block: "nearest" });
}

whenShown((again) => {
  if (!current()) return;
  const found = one("#reading .found");
  setView(again ? view : one(".page[data-page]") ? "pages" : "text");
  selectOffer(again ? offer : 0, { scroll: false });
  one("#reading").focus({ preventScroll: true });
  if (found && !again) all("#reading .found").find(visible)?.scrollIntoView({ block: "center" });
});

onKey(({ key }) => {
  if (!one("[data-view]")) return false;
  if (key === "p") setView(view === "preview" ? lastView : "preview");
  else if (key === "v" && one("[data-view=pages]")) setView(view === "text" ? "pages" : "text");
  else if (key === "j" || key === "k") selectOffer(offer + (key === "j" ? 1 : -1), { scroll: true });
  else return false;
  return true;
});

on("click", "[data-view]", ({ dataset }) => setView(dataset.view));

on("click", "#show-hidden", () => {
  if (view === "preview") setView(lastView);
  one(".hidden-part").scrollIntoView({ block: "start" });
  one("#reading").focus({ preventScroll: true });
});

on("click", "[data-reveal]", (button) => {
  const position = all("[data-offer]").indexOf(button.closest("li"));
  if (position >= 0) selectOffer(position, { scroll: true });
  else point(button.dataset.reveal, { scroll: true });
});

on("click", "#reading .suggested", ({ dataset }) => {
  const position = all("[data-offer]").findIndex((each) => dataset.keys.split(" ").includes(each.dataset.offer));
  if (getSelection().isCollapsed) selectOffer(position, { scroll: true });
});

on("asking", '.desk [data-api="/api/decide"]', (_, { detail }) => {
  detail.body.refs.push(...JSON.parse(one("#copies:checked")?.dataset.refs ?? "[]"));
});

on("answered", ".desk [data-api]", (source, { detail }) => {
  const { path, body, result } = detail;
  if (path in VERDICTS) {
    const [next, title] = [one("#record").dataset.next, one("#record-title").textContent];
    const wanting = result.wants_reason?.length ? ` ${result.wants_reason.join(", ")} calls for a reason.` : "";
    say(`${VERDICTS[path] ?? PAST[body.outcome]}: “${title}”.${wanting}`);
    detail.follow = () => show(next).then(() => new Promise((go) => setTimeout(go, UNSEEN_MS)));
  } else if (result.reopened?.length) {
    say(`More would now go out, so ${result.reopened.length} opened returned to the queue.`);
  } else if (source.closest("[data-offer]")) {
    detail.follow = () => show(location.href).then(() => selectOffer(offer, { scroll: true }));
  }
});
