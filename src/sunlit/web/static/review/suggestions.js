// Going through a record's suggestions, and answering each.

import { all, clamp, on, one } from "../dom.js";
import { onKey } from "../keys.js";
import { refresh, whenShown } from "../page.js";
import { current, point } from "./record.js";

/** More characters than this are a passage, which will not recur. */
const LONGEST_TERM = 80;

let place = 0;

const offers = () => all("[data-offer]");

function select(position, { scroll }) {
  const listed = offers();
  if (!listed.length) return;
  place = clamp(position, 0, listed.length - 1);
  const [offer, { code, text }] = [listed[place], listed[place].dataset];
  listed.forEach((each) => (each.ariaCurrent = each === offer || null));
  offer.append(one("#answers"));
  one("#accept-offer").firstChild.data = `Accept ${code} `;
  one("#accept-offer").hidden = !code;
  one("#ground-offer").hidden = Boolean(code);
  all("#ignore-offer").forEach((button) => (button.hidden = text.length > LONGEST_TERM));
  point(offer.dataset.offer, { scroll });
  if (scroll) offer.scrollIntoView({ block: "nearest" });
}

whenShown((again) => select(again ? place : 0, { scroll: false }));

onKey(({ key }) => {
  const by = { j: 1, k: -1 }[key.toLowerCase()];
  if (!by || !offers().length) return false;
  select(place + by, { scroll: true });
  return true;
});

on("click", "[data-offer] .item", (item) => select(offers().indexOf(item.parentElement), { scroll: true }));

on("click", "#reading .suggested", ({ dataset }) => {
  const position = offers().findIndex((each) => dataset.keys.split(" ").includes(each.dataset.offer));
  if (getSelection().isCollapsed) select(position, { scroll: false });
  one("#answers").scrollIntoView({ block: "nearest" });
});

on("asking", "#answers button", (button, { detail }) => {
  const { spans, code, text } = button.closest("li").dataset;
  const places = { ...current(), spans: JSON.parse(spans) };
  const bodies = {
    "accept-offer": { ...places, code },
    "dismiss-offer": places,
    "ignore-offer": { terms: [text], ignore: true },
  };
  detail.body = bodies[button.id];
});

on("asking", "#accept-offers", (_, { detail }) => {
  const personal = offers().filter(({ dataset }) => dataset.code);
  detail.body.spans = personal.flatMap(({ dataset }) => JSON.parse(dataset.spans));
});

on("answered", "#answers button", (_, { detail }) => {
  detail.follow = () => refresh().then(() => select(place, { scroll: true }));
});
