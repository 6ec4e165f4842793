// Showing another page, or this one afresh, without the flicker of a full load.

import { parse, request } from "./api.js";
import { all, focusStop, make, on, one, visible } from "./dom.js";
import { alarm } from "./notices.js";

const listeners = [];
const loading = new WeakSet();

/** `listener(again)` runs whenever a page appears. `again` says that it is the same one. */
export function whenShown(listener) {
  listeners.push(listener);
}

export function begin() {
  announce(false);
}

/** One thing at a time: a key pressed meanwhile must not act on a record not yet seen. */
export async function exclusively(task) {
  if ("busy" in document.body.dataset) return;
  document.body.dataset.busy = "";
  alarm("");
  try {
    await task();
  } catch (error) {
    alarm(error.message);
  } finally {
    delete document.body.dataset.busy;
  }
}

export async function show(address) {
  const response = await request(address);
  const page = await parse(response);
  if (!one("#main", page)) return location.assign(response.url);
  const [old, fresh] = [one("#main"), one("#main", page)];
  const again = new URL(response.url).pathname === old.dataset.path;
  const restore = again ? remember(old) : () => scrollTo(0, 0);
  old.replaceWith(fresh);
  document.title = page.title;
  if (response.url !== location.href) history.pushState(null, "", response.url);
  fresh.focus({ preventScroll: true });
  announce(again, restore);
}

export const refresh = () => show(location.href.split("#")[0]);

/** Fetches the slow parts of the page that are in view. */
export function loadParts() {
  const waiting = all('[data-part][aria-busy="true"]').filter((part) => visible(part) && !loading.has(part));
  waiting.forEach(load);
}

async function load(part) {
  loading.add(part);
  try {
    part.replaceChildren(...(await parse(await request(part.dataset.part))).body.childNodes);
  } catch (error) {
    part.replaceChildren(Object.assign(make("p", error.message), { className: "banner warn" }));
  }
  part.inert = false;
  const stops = all("[data-stop]", part);
  if (part.dataset.resume && stops.length) focusStop(stops[part.dataset.resume] ?? stops.at(-1));
  part.ariaBusy = "false";
}

function announce(again, restore = () => {}) {
  one("main").dataset.path = location.pathname;
  for (const time of all("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
  }
  listeners.forEach((listener) => listener(again));
  restore();
  loadParts();
}

/** Gives a function that puts a person back where they were. */
function remember(main) {
  const focused = document.activeElement.id;
  const stop = all("[data-stop]", main).findIndex((each) => each.contains(document.activeElement));
  const parts = all("[data-part]", main).filter(visible);
  const ticked = all(".desk input[id]:checked", main).map(({ id }) => id);
  const unfolded = all("details[id][open]", main).map(({ id }) => id);
  const scrolled = all("[id]", main).filter((each) => each.scrollTop).map(({ id, scrollTop }) => [id, scrollTop]);
  const byId = (id) => document.getElementById(id) ?? document.createElement("div");
  const top = scrollY;
  return () => {
    for (const part of parts) {
      if (stop >= 0) byId(part.id).dataset.resume = stop;
      byId(part.id).replaceChildren(...part.childNodes);
      byId(part.id).inert = true;
    }
    for (const id of ticked) byId(id).checked = true;
    for (const id of unfolded) byId(id).open = true;
    for (const [id, scrollTop] of scrolled) byId(id).scrollTop = scrollTop;
    byId(focused).focus({ preventScroll: true });
    scrollTo(0, top);
  };
}

on("click", "a[data-swap]", (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  exclusively(() => show(link.href));
});

addEventListener("popstate", () => {
  if (location.pathname !== one("main").dataset.path) location.reload();
});
