// Sending files to a batch, and having the batch read.

import { post, request } from "./api.js";
import { count, listRefusals, on, one } from "./dom.js";
import { withProgress } from "./notices.js";
import { exclusively } from "./page.js";

const AT_ONCE = 4;

/** Each file under its name, which includes its folders. */
let chosen = [];

function choose(files) {
  chosen = files;
  const first = files.slice(0, 3).map(([name]) => name).join(", ");
  one("#chosen").textContent = `${count(files.length, "file")}: ${first}${files.length > 3 ? "…" : ""}`;
}

async function* walk(entry) {
  if (entry.isFile) return yield [entry.fullPath.slice(1), await new Promise((got, failed) => entry.file(got, failed))];
  const reader = entry.createReader();
  const some = () => new Promise((got, failed) => reader.readEntries(got, failed));
  for (let entries = await some(); entries.length; entries = await some()) {
    for (const each of entries) yield* walk(each);
  }
}

async function send(batch) {
  const waiting = chosen.values();
  let sent = 0;
  const sender = async () => {
    for (const [name, body] of waiting) {
      await request(`/api/upload?${new URLSearchParams({ batch, name })}`, { method: "PUT", body });
      one("#chosen").textContent = `Sent ${++sent} of ${count(chosen.length, "file")}.`;
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, sender));
}

function account({ received, readable, duplicate, unreadable, labelled, sensitive, changed }) {
  if (labelled !== undefined) return `Labelled ${count(labelled, "record")}, ${sensitive} of them sensitive.`;
  if (changed !== undefined) return `Added or changed ${count(changed, "fact")}.`;
  if (!received) return "Nothing new: all of that had been received before.";
  return `Received ${count(received, "item")}: ${readable} readable, ${duplicate} duplicate and ${unreadable.length} unreadable.`;
}

async function add(form) {
  if (!chosen.length) throw new Error("Choose some files first.");
  const kind = one("[name=kind]:checked", form);
  const batch = crypto.randomUUID();
  await send(batch);
  const result = await withProgress(post(kind.value, { batch, ...JSON.parse(kind.dataset.options) }));
  chosen = [];
  form.reset();
  one("#received").textContent = account(result);
  listRefusals(one("#receipt dl"), [...(result.unreadable ?? []), ...(result.partly_read ?? [])]);
  one("#receipt").hidden = false;
  one("#receipt").focus();
}

on("change", "#upload [type=file]", ({ files }) => {
  choose([...files].map((file) => [file.webkitRelativePath || file.name, file]));
});

on("dragover", "#upload", (_, event) => event.preventDefault());

on("drop", "#upload", async (_, event) => {
  event.preventDefault();
  const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  choose((await Promise.all(entries.map((entry) => Array.fromAsync(walk(entry))))).flat());
});

on("submit", "#upload", (form, event) => {
  event.preventDefault();
  exclusively(() => add(form));
});
