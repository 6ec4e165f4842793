// Undoing one's own steps, newest first. Each undoing is an edit like any other, and on record.

import { csrf, post } from "../api.js";
import { on, one } from "../dom.js";
import { say } from "../notices.js";
import { exclusively, show, whenShown } from "../page.js";
import { current } from "./record.js";

const STORE = `sunlit.undo.${csrf}`;
const KEPT = 100;

const steps = JSON.parse(sessionStorage[STORE] ?? "[]");

/** The request that reverses one just made, if any does. */
function reverse({ path, body, result }, source) {
  const { ref } = current();
  const before = JSON.parse(one("#record").dataset.decision);
  const again = source.closest("[data-again]")?.dataset.again;
  if (path === "/api/decide" || path === "/api/undecide") {
    return before ? ["/api/decide", { refs: [ref], ...before }] : ["/api/undecide", { refs: body.refs }];
  }
  if (path.startsWith("/api/redact")) return ["/api/unredact", { ref, redaction: result.id, everywhere: Boolean(body.everywhere) }];
  if (path === "/api/dismiss") return [path, { ...body, dismissed: false }];
  if (path === "/api/watch") return [path, { terms: body.terms, remove: true }];
  if (path === "/api/include") return [path, { ...body, included: !body.included }];
  if (path === "/api/unredact" && again && !body.everywhere) return ["/api/redact/spans", { ref, ...JSON.parse(again) }];
  return null;
}

function save() {
  sessionStorage[STORE] = JSON.stringify(steps.slice(-KEPT));
}

async function undo() {
  const step = steps.pop();
  if (!step) return say("There is nothing to undo.");
  save();
  const seen = current()?.ref === step.ref ? current().seen : step.seen;
  try {
    await post(step.path, step.path === "/api/watch" ? step.body : { ...step.body, seen });
    say("Undone.");
  } finally {
    await show(step.address);
  }
}

on("answered", ".desk [data-api]", (source, { detail }) => {
  // It was withheld already, so nothing happened.
  if (detail.result.id === null) return;
  const [path, body] = reverse(detail, source) ?? [];
  // Reaching past a step that cannot be undone would undo something unexpected.
  if (path) steps.push({ path, body, ref: current().ref, address: location.href });
  else steps.length = 0;
  save();
});

// The first page after a step has seen that step, and nothing later.
whenShown(() => {
  const page = one("[data-seen]");
  if (page && steps.length) steps.at(-1).seen ??= Number(page.dataset.seen);
  save();
});

on("click", "[data-undo]", () => exclusively(undo));
