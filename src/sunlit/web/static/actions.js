// Buttons and forms that change something. They say so in their attributes:
//
//   data-api      where to post           data-with     JSON to send, or to hand to the dialog
//   data-dialog   a dialog to open        data-confirm  a question to ask first
//   data-done     what to say afterwards  data-go       where to go afterwards
//
// An "asking" event lets other modules add to the request. An "answered" event lets them replace
// what follows, which is otherwise to show the page afresh.

import { post } from "./api.js";
import { all, on, one } from "./dom.js";
import { say, withProgress } from "./notices.js";
import { exclusively, refresh } from "./page.js";

const STALE = 409;

export function openDialog(id, given = {}) {
  if ("busy" in document.body.dataset) return;
  const dialog = document.getElementById(id);
  const form = one("form", dialog);
  form.dataset.with = JSON.stringify(given);
  all(".fault", form).forEach((fault) => (fault.textContent = ""));
  fill(form, Object.entries(given));
  dialog.showModal();
  one("input:focus", form)?.select();
}

function perform(source, body) {
  return exclusively(async () => {
    const detail = { path: source.dataset.api, body, follow: null };
    source.dispatchEvent(new CustomEvent("asking", { bubbles: true, detail }));
    const fault = one(".fault", source);
    if (fault) fault.textContent = "";
    try {
      detail.result = await withProgress(post(detail.path, detail.body), one(".working", source) ?? undefined);
    } catch (error) {
      if (error.status === STALE) await refreshKeeping(source);
      if (error.status === STALE || !fault) throw error;
      fault.textContent = error.message;
      return;
    }
    source.closest("dialog")?.close();
    if (source.dataset.go) return location.assign(source.dataset.go);
    source.dispatchEvent(new CustomEvent("answered", { bubbles: true, detail }));
    if (source.dataset.done) say(source.dataset.done);
    await (detail.follow ?? refresh)();
  });
}

/** What was typed waits in its dialog, for when the person has looked again. */
async function refreshKeeping(source) {
  const dialog = source.closest("dialog");
  const typed = dialog ? [...new FormData(source)] : [];
  await refresh();
  const form = dialog && one(`#${dialog.id} form`);
  if (form) fill(form, typed);
}

function fill(form, entries) {
  for (const [name, value] of entries) {
    if (form.elements[name]) form.elements[name].value = value;
  }
}

function fields(form) {
  const body = JSON.parse(form.dataset.with ?? "{}");
  for (const [name, value] of new FormData(form)) {
    if (name.endsWith("[]")) (body[name.slice(0, -2)] ??= []).push(value);
    else if (value === "") delete body[name];
    else body[name] = value;
  }
  for (const tick of all("input[type=checkbox][name]", form)) body[tick.name] = tick.checked;
  return body;
}

function confirmed(question) {
  const dialog = one("#confirm");
  one("p", dialog).textContent = question;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}

on("click", "button[data-api]", async (button) => {
  if (button.dataset.confirm && !(await confirmed(button.dataset.confirm))) return;
  perform(button, JSON.parse(button.dataset.with ?? "{}"));
});

on("submit", "form[data-api]", (form, event) => {
  if (event.defaultPrevented) return;
  event.preventDefault();
  perform(form, fields(form));
});

on("click", "[data-dialog]", ({ dataset }) => openDialog(dataset.dialog, JSON.parse(dataset.with ?? "{}")));
on("click", "[data-cancel]", (button) => button.closest("dialog").close());
