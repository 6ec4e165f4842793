// The dialog for redacting text: here, throughout the record, or everywhere.

import { openDialog } from "../actions.js";
import { post } from "../api.js";
import { count, make, on, one } from "../dom.js";
import { say } from "../notices.js";
import { current } from "./record.js";
import { selected } from "./selection.js";

const TYPING_PAUSE_MS = 250;

let spans, pause;
let asked = 0;

const form = () => one("#redact form");

function open(chosen, scope) {
  spans = chosen?.spans;
  const text = chosen?.text.replace(/\s+/g, " ") ?? "";
  one("[value=spans]", form()).disabled = !spans;
  openDialog("redact", { ...current(), text, scope, ...(chosen?.code && { code: chosen.code }) });
  if (!text) form().elements.text.focus();
  showMatches();
}

/** Nothing can be redacted everywhere until its matches are on the screen. */
async function showMatches() {
  const { text, scope } = form().elements;
  const [summary, list, submit] = [one("#matches p"), one("#matches ul"), one(".primary", form())];
  const turn = ++asked;
  text.readOnly = scope.value === "spans";
  submit.disabled = scope.value === "everywhere";
  summary.textContent = text.value && !text.readOnly ? "Looking…" : "";
  list.hidden = true;
  if (!summary.textContent) return;
  const sought = { text: text.value, ref: scope.value === "record" ? current().ref : null };
  const found = await post("/api/matches", sought).catch((error) => ({ error }));
  if (turn !== asked) return;
  summary.textContent = found.error?.message ?? describe(found);
  list.replaceChildren(...(found.quotes ?? []).map((quote) => line(quote, !sought.ref)));
  list.hidden = !list.children.length;
  submit.disabled &&= !found.places;
}

function describe({ places, records, quotes, partial }) {
  const shown = quotes.length < places ? ` The first ${quotes.length} are shown.` : "";
  const left = partial.length ? ` Left alone, as longer words: ${partial.slice(0, 8).join(", ")}.` : "";
  return `${count(places, "place")} in ${count(records, "record")}.${shown}${left}`;
}

function line({ ref, before, text, after }, named) {
  return make("li", named ? make("small", ref) : "", before, make("mark", text), after);
}

on("click", "#redact-selection, #redact-here", () => {
  const chosen = selected();
  open(chosen, chosen ? "spans" : "record");
});

on("click", "[data-edit-offer]", (button) => {
  const { spans, text, code } = button.closest("li").dataset;
  open({ spans: JSON.parse(spans), text, code }, "spans");
});

on("change", "#redact [name=scope]", showMatches);

on("input", "#redact [name=text]", () => {
  one(".primary", form()).disabled = form().elements.scope.value === "everywhere";
  asked++;
  clearTimeout(pause);
  pause = setTimeout(() => one("#redact[open]") && showMatches(), TYPING_PAUSE_MS);
});

on("asking", "#redact form", (_, { detail }) => {
  const { scope, text, ...rest } = detail.body;
  if (scope === "spans") Object.assign(detail, { path: "/api/redact/spans", body: { ...rest, spans } });
  else detail.body = { ...rest, text, everywhere: scope === "everywhere" };
});

on("answered", "#redact form", (_, { detail: { result } }) => {
  say(`Withheld ${count(result.redactions, "place")} in ${count(result.records, "record")}.`);
});

// A button follows the selection, for those who use a mouse.
function offerToRedact() {
  const button = one("#redact-here");
  if (!button) return;
  button.hidden = !selected();
  if (button.hidden) return;
  const frame = one("#reading");
  const [end, origin] = [[...getSelection().getRangeAt(0).getClientRects()].at(-1), frame.getBoundingClientRect()];
  button.style.left = `${Math.min(end.right - origin.left, frame.clientWidth - button.offsetWidth)}px`;
  button.style.top = `${end.bottom - origin.top + frame.scrollTop}px`;
}

document.addEventListener("selectionchange", () => getSelection().isCollapsed && offerToRedact());
on("pointerup", "#reading .text", offerToRedact);
