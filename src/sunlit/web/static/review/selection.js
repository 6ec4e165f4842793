// Selecting text by keyboard, and turning any selection into offsets in the record.

import { all, clamp, one, visible } from "../dom.js";
import { onKey } from "../keys.js";
import { whenShown } from "../page.js";

const WORD = /[\p{L}\p{N}\p{M}]+(?:['’@./_-][\p{L}\p{N}\p{M}]+)*|\p{S}/gu;

let words, anchor, cursor;

const runs = () => all("#reading [data-at]").filter(visible);

/** The server counts code points, and a browser UTF-16 units. Spreading a string gives the former. */
function pointsBefore(run, node, offset) {
  const before = new Range();
  before.selectNodeContents(run);
  const side = before.comparePoint(node, offset);
  if (side === 0) before.setEnd(node, offset);
  return side < 0 ? 0 : [...before.toString()].length;
}

/** What is selected, as `{spans, text}`, less white space at its edges. Null if that is nothing. */
export function selected() {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const pieces = [];
  for (const run of runs().filter((each) => range.intersectsNode(each))) {
    const from = pointsBefore(run, range.startContainer, range.startOffset);
    const to = pointsBefore(run, range.endContainer, range.endOffset);
    const [start, text] = [Number(run.dataset.at) + from, [...run.textContent].slice(from, to).join("")];
    const last = pieces.at(-1);
    if (last?.end === start) Object.assign(last, { end: start + to - from, text: last.text + text });
    else pieces.push({ start, end: start + to - from, text });
  }
  const kept = pieces.filter(({ text }) => text.trim());
  const spans = kept.map(({ start, end, text }) => [
    start + text.length - text.trimStart().length,
    end - text.length + text.trimEnd().length,
  ]);
  return kept.length ? { spans, text: kept.map(({ text }) => text.trim()).join(" ") } : null;
}

/** Each word's ends. Marks cut the text anywhere, so a word may lie across several nodes. */
function* findWords(text) {
  const nodes = all("[data-at]", text).flatMap((run) => [...run.childNodes]);
  let [index, passed] = [0, 0];
  const locate = (offset, isEnd) => {
    while (offset - isEnd >= passed + nodes[index].length) passed += nodes[index++].length;
    return [nodes[index], offset - passed];
  };
  for (const { 0: word, index: at } of nodes.map(({ data }) => data).join("").matchAll(WORD)) {
    yield { start: locate(at, 0), end: locate(at + word.length, 1) };
  }
}

function bounds(position) {
  const range = new Range();
  range.setStart(...words[position].start);
  range.setEnd(...words[position].end);
  return range.getBoundingClientRect();
}

function nextLine(by) {
  const from = bounds(cursor);
  const differs = (a, b) => Math.abs(a.top - b.top) > from.height / 2;
  let best = cursor;
  while (words[best + by] && !differs(bounds(best), from)) best += by;
  const gap = (position) => Math.abs(bounds(position).left - from.left);
  while (words[best + by] && !differs(bounds(best + by), bounds(best)) && gap(best + by) < gap(best)) best += by;
  return best;
}

/** Where the selection is, as after the browser's own Find; or else the first in view. */
function firstWord(frame) {
  if (!selected()) return words.findIndex((_, position) => bounds(position).top >= frame.top);
  const range = getSelection().getRangeAt(0);
  return words.findIndex(({ end }) => range.comparePoint(...end) >= 0);
}

function move(key, extending) {
  const frame = one("#reading").getBoundingClientRect();
  if (!words) {
    words = all("#reading .text").filter(visible).flatMap((text) => [...findWords(text)]);
    anchor = cursor = Math.max(0, firstWord(frame));
  } else {
    const by = key === "ArrowRight" || key === "ArrowDown" ? 1 : -1;
    cursor = key === "ArrowDown" || key === "ArrowUp" ? nextLine(by) : clamp(cursor + by, 0, words.length - 1);
    if (!extending) anchor = cursor;
  }
  if (!words.length) return (words = null);
  getSelection().setBaseAndExtent(...words[Math.min(anchor, cursor)].start, ...words[Math.max(anchor, cursor)].end);
  const { top, bottom, height } = bounds(cursor);
  one("#reading").scrollBy(0, Math.min(0, top - frame.top - height) + Math.max(0, bottom - frame.bottom + 3 * height));
}

onKey(({ key, shiftKey, target }) => {
  if (target.id !== "reading") return false;
  if (getSelection().isCollapsed) words = null;
  if (key === "Escape") getSelection().removeAllRanges();
  const sideways = key === "ArrowLeft" || key === "ArrowRight";
  if (!(sideways || (words && key.startsWith("Arrow")))) return false;
  move(key, shiftKey);
  return true;
});

document.addEventListener("pointerdown", () => (words = null));
whenShown(() => (words = null));
