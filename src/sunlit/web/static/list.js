// Ticking records in a list, and acting on them together.

import { all, count, listRefusals, on, one } from "./dom.js";
import { onKey } from "./keys.js";
import { say } from "./notices.js";
import { refresh } from "./page.js";

const ticks = () => all("#list tbody input");
const ticked = () => ticks().filter((tick) => tick.checked);

function tally({ whole = false } = {}) {
  const { dataset } = one("#list");
  const number = whole ? Number(dataset.total) : ticked().length;
  const everyRow = ticked().length === ticks().length;
  dataset.whole = whole;
  one("#ticked").hidden = !number;
  one("#ticked-count").textContent = `${count(number, "record")} ticked`;
  one("#tick-all").hidden = !everyRow || number === Number(dataset.total);
  Object.assign(one("#tick-page"), { checked: everyRow, indeterminate: number > 0 && !everyRow });
}

function report({ decided, reviewed, passed_over: passedOver = [] }) {
  const done = `${count(decided ?? reviewed, "record")} changed`;
  const dialog = one("#passed-over");
  if (!passedOver.length || !dialog) return say(`${done}.`);
  one("h2", dialog).textContent = `${done}, and ${passedOver.length} not`;
  listRefusals(one("dl", dialog), passedOver);
  dialog.showModal();
}

on("change", "#list input", (tick) => {
  if (tick.id === "tick-page") ticks().forEach((each) => (each.checked = tick.checked));
  tally();
});

on("click", "#tick-all", () => tally({ whole: true }));

onKey(({ key, target }) => {
  const tick = key.toLowerCase() === "x" && target.closest("#list tr")?.querySelector("input");
  if (tick) tick.click();
  return Boolean(tick);
});

on("asking", "[data-selection]", (_, { detail }) => {
  const { whole, listing, seen } = one("#list").dataset;
  const which = whole === "true" ? { listing: JSON.parse(listing) } : { refs: ticked().map(({ value }) => value) };
  Object.assign(detail.body, which, { seen: Number(seen) });
});

on("answered", "[data-selection]", (_, { detail }) => {
  detail.follow = async () => {
    await refresh();
    report(detail.result);
  };
});
