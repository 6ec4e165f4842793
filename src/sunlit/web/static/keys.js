// Pressing a key does what clicking the element with that data-key would.

import { all, clamp, focusStop, on, one, visible } from "./dom.js";
import { whenShown } from "./page.js";

const TYPING = "input:not([type=checkbox], [type=radio], [type=file]), textarea, select";
const handlers = [];

let prefix = "";

/** `handler(event)` says whether it dealt with the key. */
export function onKey(handler) {
  handlers.push(handler);
}

function press(key) {
  // Where several have the key, the one beside the focus comes first.
  const within = [document.activeElement.closest("[data-stop]"), document].filter(Boolean);
  const target = within.flatMap((scope) => all(`[data-key="${CSS.escape(key)}"]`, scope)).find(visible);
  if (target?.closest("[data-stop]")) focusStop(target.closest("[data-stop]"));
  if (target?.matches(TYPING)) target.focus();
  else target?.click();
  return Boolean(target);
}

function step(by) {
  const stops = all("[data-stop]");
  const from = stops.findIndex((stop) => stop.contains(document.activeElement));
  const to = stops[clamp(from + by, 0, stops.length - 1)];
  if (to) focusStop(to);
  return Boolean(to);
}

function handle(event) {
  const key = event.key.toLowerCase();
  if (key.length === 1 && localStorage.singleKeys === "off") return false;
  if (handlers.some((handler) => handler(event))) return true;
  if (key === "j" || key === "k") return step(key === "j" ? 1 : -1);
  // A key held down must not decide record after record.
  if (event.repeat || key.length > 1) return false;
  const pressed = prefix + (event.shiftKey && /[a-z]/.test(key) ? "shift+" : "") + key;
  prefix = pressed === "g" ? "g " : "";
  return press(pressed);
}

document.addEventListener("keydown", (event) => {
  if (!event.key || event.ctrlKey || event.metaKey || event.altKey || one("dialog[open]")) return;
  if (event.target.matches(TYPING)) {
    if (event.key === "Escape") one("main").focus();
  } else if (handle(event)) {
    event.preventDefault();
  }
});

on("change", "#single-keys", (tick) => (localStorage.singleKeys = tick.checked ? "on" : "off"));
whenShown(() => all("#single-keys").forEach((tick) => (tick.checked = localStorage.singleKeys !== "off")));
