// A classic script, since browsers refuse modules and fetch() in a page opened from a disk.
"use strict";

const AT_A_TIME = 200;
const STATUS = 5; // Its place among a row's cells.
const UNSPACED = /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\u{20000}-\u{10ffff}\p{Sc}\p{So}%]/gu;
const ACCENTS = /[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\ufe00-\ufe2f\p{Cf}]/gu;

const form = document.querySelector("form");
const told = document.querySelector("#told");
const found = document.querySelector("#found");
const more = document.querySelector("#more");
const unsearched = document.querySelectorAll("#listed, nav");
const blank = document.querySelector("template").content;
const parts = document.currentScript.dataset.parts.split(" ").filter(Boolean);
const records = [];
let most = AT_A_TIME;
let awaited = 0;
let incomplete = false;

/** Words as the index holds them: without case, accents or ligatures. */
function words(text) {
  const plain = text.toUpperCase().toLowerCase().replaceAll("ς", "σ");
  const spaced = plain.replace(UNSPACED, " $& ").normalize("NFKD").replace(ACCENTS, "");
  return spaced.match(/[\p{L}\p{N}\p{M}\p{Sc}\p{So}%]+/gu) ?? [];
}

/** Each part of the index calls this as it loads. */
function addRecords(rows) {
  for (const [cells, pdf, text, held] of rows) records.push({ cells, pdf, text, held: ` ${held}` });
}

function loadRecords() {
  for (const src of parts.splice(0)) {
    const script = Object.assign(document.createElement("script"), { src });
    awaited += 1;
    script.onload = script.onerror = (event) => {
      incomplete ||= event.type === "error";
      awaited -= 1;
      if (awaited) return;
      records.sort((a, b) => a.cells[0] - b.cells[0]);
      show();
    };
    document.body.append(script);
  }
}

function rowOf({ cells, pdf, text }) {
  const row = blank.querySelector(text ? ".released" : ".withheld").cloneNode(true);
  row.querySelectorAll("span").forEach((span, place) => (span.textContent = cells[place]));
  row.querySelectorAll("a").forEach((link, place) => link.setAttribute("href", place ? text : pdf));
  return row;
}

function show() {
  const sought = words(form.words.value).map((word) => ` ${word}`);
  const status = form.status.value;
  const asked = Boolean(sought.length || status);
  if (asked) loadRecords();
  const fits = ({ cells, held }) =>
    (!status || cells[STATUS] === status) && sought.every((word) => held.includes(word));
  const matches = asked && !awaited ? records.filter(fits) : [];
  for (const element of unsearched) element.hidden = asked;
  found.replaceChildren(...matches.slice(0, most).map(rowOf));
  more.hidden = matches.length <= most;
  let total = `${matches.length.toLocaleString()} of ${records.length.toLocaleString()} records`;
  if (incomplete) total += ". Part of the search folder is missing, so there may be more.";
  told.textContent = !asked ? "" : awaited ? "Searching…" : total;
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
  most = AT_A_TIME;
  show();
});
more.addEventListener("click", () => {
  most += AT_A_TIME;
  show();
});
form.hidden = false;
show();
