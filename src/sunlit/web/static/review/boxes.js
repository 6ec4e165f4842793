// Drawing a box on a page, with a pointer or with the arrow keys. All is in fractions of the page.

import { openDialog } from "../actions.js";
import { all, clamp, on, one } from "../dom.js";
import { onKey } from "../keys.js";
import { say } from "../notices.js";
import { whenShown } from "../page.js";
import { current, setView } from "./record.js";

const STEP = 0.01;
const SMALLEST = 0.004;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The box being drawn: its page, its element, and two opposite corners. */
let draft = null;

function start(page, from, to = from) {
  discard();
  const rect = document.createElementNS("http://www.w3.org/2000/svg", "rect");
  rect.classList.add("draft");
  one("svg", page).append(rect);
  draft = { page, rect, from, to };
  draw();
}

function discard() {
  draft?.rect.remove();
  draft = null;
}

function sides() {
  const [across, down] = [0, 1].map((axis) => [draft.from[axis], draft.to[axis]].sort((a, b) => a - b));
  return [across[0], down[0], across[1], down[1]];
}

function draw() {
  const [x, y, right, bottom] = sides();
  for (const [name, value] of Object.entries({ x, y, width: right - x, height: bottom - y })) {
    draft.rect.setAttribute(name, value);
  }
}

function finish() {
  const [left, top, right, bottom] = sides();
  if (right - left < SMALLEST || bottom - top < SMALLEST) return discard();
  openDialog("redact-box", { ...current(), box: [Number(draft.page.dataset.page), left, top, right, bottom] });
  one("#redact-box").addEventListener("close", discard, { once: true });
}

function within(page, x, y) {
  const { left, top, width, height } = one("img", page).getBoundingClientRect();
  return [clamp((x - left) / width, 0, 1), clamp((y - top) / height, 0, 1)];
}

on("pointerdown", ".page[data-page] svg", (svg, event) => {
  if (event.button !== 0 || !one("#draw-box")) return;
  const page = svg.closest(".page");
  const drag = ({ clientX, clientY }) => {
    draft.to = within(page, clientX, clientY);
    draw();
  };
  start(page, within(page, event.clientX, event.clientY));
  svg.setPointerCapture(event.pointerId);
  svg.addEventListener("pointermove", drag);
  svg.addEventListener("lostpointercapture", () => {
    svg.removeEventListener("pointermove", drag);
    finish();
  }, { once: true });
});

on("click", "#draw-box", () => {
  setView("pages");
  const frame = one("#reading").getBoundingClientRect();
  const middle = frame.top + frame.height / 2;
  const pages = all(".page[data-page]");
  const page = pages.find((each) => each.getBoundingClientRect().bottom > middle) ?? pages.at(-1);
  const top = Math.min(within(page, 0, middle)[1], 0.95);
  start(page, [0.4, top], [0.6, top + 0.03]);
  one("#reading").focus();
  say("Drag on the page, or move this box with the arrows. Shift resizes it, and Enter redacts it.");
});

onKey(({ key, shiftKey }) => {
  if (!draft) return false;
  if (key in ARROWS) {
    const corners = shiftKey ? [draft.to] : [draft.from, draft.to];
    ARROWS[key].forEach((by, axis) => {
      const places = corners.map((corner) => corner[axis]);
      const step = clamp(by * STEP, -Math.min(...places), 1 - Math.max(...places));
      corners.forEach((corner) => (corner[axis] += step));
    });
    draw();
    draft.rect.scrollIntoView({ block: "nearest" });
  } else if (key === "Enter") finish();
  else if (key === "Escape") discard();
  else return false;
  return true;
});

whenShown(discard);
