// Records are only ever set as text. No module here writes HTML from a string of its own.

export const one = (selector, within = document) => within.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];
export const visible = (element) => element.checkVisibility();
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** Listens on the document, so that it holds for whatever page is shown later. */
export function on(type, selector, listener) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) listener(element, event);
  });
}

export function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

/** A card may be taller than the window, and is read from its top. */
export function focusStop(stop) {
  if (stop.matches("tr")) return one("a", stop).focus();
  stop.focus({ preventScroll: true });
  stop.scrollIntoView({ block: "start" });
}

export function count(number, noun, plural = `${noun}s`) {
  return `${number.toLocaleString("en-GB")} ${number === 1 ? noun : plural}`;
}

export function listRefusals(list, refusals) {
  list.replaceChildren(...refusals.flatMap(({ ref, reason }) => [make("dt", ref), make("dd", reason)]));
  list.hidden = !refusals.length;
}
