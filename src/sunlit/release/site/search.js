// A classic script, since browsers refuse modules and fetch() in a page opened from a disk.
"use strict";

const AT_A_TIME = 200;
const UNSPACED = /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\u{20000}-\u{10ffff}\p{Sc}\p{So}%]/gu;
const ACCENTS = /[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\ufe00-\ufe2f\p{Cf}]/gu;

const form = document.querySelector("form");
const found = document.querySelector("#found");
const more = document.querySelector("button");
const parts = document.currentScript.dataset.parts.split(" ").filter(Boolean);
const rows = [...document.querySelectorAll("tbody tr")];
const released = new Map();
const listed = new Map();
let most = AT_A_TIME;
let awaited = 0;

/** Words as the index holds them: without case, accents or ligatures. */
function words(text) {
  const plain = text.toUpperCase().toLowerCase().replaceAll("ς", "σ");
  const spaced = plain.replace(UNSPACED, " $& ").normalize("NFKD").replace(ACCENTS, "");
  return spaced.match(/[\p{L}\p{N}\p{M}\p{Sc}\p{So}%]+/gu) ?? [];
}

/** Each part of the index calls this as it loads. */
function addWords(byRecord) {
  for (const [number, text] of Object.entries(byRecord)) released.set(number, ` ${text}`);
}

function loadWords() {
  for (const src of parts.splice(0)) {
    const script = Object.assign(document.createElement("script"), { src });
    awaited += 1;
    script.onload = script.onerror = () => {
      awaited -= 1;
      if (!awaited) show();
    };
    document.body.append(script);
  }
}

function holds(row, word) {
  if (!listed.has(row)) {
    const texts = [...row.querySelectorAll("span")].map((span) => span.textContent);
    listed.set(row, ` ${words(texts.join(" ")).join(" ")}`);
  }
  const texts = [listed.get(row), released.get(row.cells[0].textContent) ?? ""];
  return texts.some((text) => text.includes(` ${word}`));
}

function show() {
  const sought = words(form.words.value);
  const status = form.status.value;
  if (sought.length) loadWords();
  let matches = 0;
  for (const row of rows) {
    const fits = !status || row.querySelector(".status").textContent === status;
    const wanted = fits && sought.every((word) => holds(row, word));
    matches += wanted;
    row.hidden = !wanted || matches > most;
  }
  more.hidden = matches <= most;
  const total = `${matches.toLocaleString()} of ${rows.length.toLocaleString()} records`;
  found.textContent = awaited ? "Searching…" : total;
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
