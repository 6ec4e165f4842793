// What the workbench tells a person in passing.

import { request } from "./api.js";
import { one } from "./dom.js";

const NOTICE_MS = 6000;
const PROGRESS_MS = 700;

let fading;

export function say(text) {
  one("#notice").textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => (one("#notice").textContent = ""), NOTICE_MS);
}

/** Stays until the next action, since it means that something was not saved. */
export function alarm(text) {
  one("#alarm").textContent = text;
  if (text) one("#notice").textContent = "";
}

/** Waits for `work`, and if that takes long, says in `line` how far the server has come. */
export async function withProgress(work, line = one("#progress")) {
  let finished = false;
  const report = async () => {
    const { tasks } = await (await request("/api/activity")).json();
    const { doing = "Working", done, total } = tasks[0] ?? {};
    if (!finished) line.textContent = total ? `${doing}: ${done} of ${total}` : `${doing}…`;
  };
  const watching = setInterval(() => report().catch(() => {}), PROGRESS_MS);
  try {
    return await work;
  } finally {
    finished = true;
    clearInterval(watching);
    line.textContent = "";
  }
}
