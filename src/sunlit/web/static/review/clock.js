// Logging the time spent on a record, and keeping its lease. Only active time counts.

import { post } from "../api.js";
import { one } from "../dom.js";
import { whenShown } from "../page.js";
import { current } from "./record.js";

/** Reading a screenful without touching anything may take this long. More is a break. */
const IDLE_MS = 90_000;
const BEAT_MS = 30_000;

let ref = null;
let unsent = 0;
let attending = false;
let [counted, touched] = [0, 0];

function tick() {
  const now = performance.now();
  if (attending) unsent += Math.max(0, Math.min(now, touched + IDLE_MS) - counted);
  counted = now;
  attending = Boolean(ref) && !document.hidden && document.hasFocus();
}

function send() {
  tick();
  // A lost moment is not worth interrupting anyone for.
  if (unsent) post("/api/view", { ref, seconds: unsent / 1000 }, { keepalive: true }).catch(() => {});
  unsent = 0;
}

function touch() {
  tick();
  touched = counted;
}

async function keepLease() {
  const asked = ref;
  const { holder } = await post("/api/lease", { ref }).catch(() => ({}));
  if (!holder || asked !== ref) return;
  one("#holder b").textContent = holder;
  one("#holder").hidden = holder === one(".who").textContent;
}

whenShown((again) => {
  if (again) return;
  send();
  ref = current()?.ref ?? null;
  touch();
  if (ref && !one("#record[data-leased]")) keepLease();
});

setInterval(() => {
  send();
  if (attending && counted - touched < IDLE_MS) keepLease();
}, BEAT_MS);

for (const type of ["keydown", "pointermove", "pointerdown", "wheel", "focus"]) {
  addEventListener(type, touch, { passive: true });
}
addEventListener("blur", tick);
addEventListener("pagehide", send);
document.addEventListener("visibilitychange", send);
