// Choosing exemption codes by typing, with the arrow keys, or by clicking.

import { all, clamp, on, one } from "./dom.js";

const LAST = "sunlit.code";

const typed = (input) => input.value.split(/[,;]/).map((each) => each.trim());
const options = (input) => all("[role=option]", input.closest(".codes"));
const offered = (input) => options(input).filter((option) => !option.hidden);

function narrow(input, sought) {
  const said = sought.toLowerCase();
  const starts = (option) => option.dataset.code.toLowerCase().startsWith(said);
  const byCode = options(input).some(starts);
  for (const option of options(input)) {
    option.hidden = byCode ? !starts(option) : !option.textContent.toLowerCase().includes(said);
  }
}

function mark(input) {
  const codes = typed(input);
  const only = offered(input).length === 1 ? offered(input)[0] : null;
  for (const option of options(input)) option.ariaSelected = option === only || codes.includes(option.dataset.code);
  const current = only ?? options(input).find((option) => option.dataset.code === codes.at(-1));
  input.setAttribute("aria-activedescendant", current?.id ?? "");
  current?.scrollIntoView({ block: "nearest" });
}

function choose(input, option) {
  input.value = [...typed(input).slice(0, -1), option.dataset.code].join(", ");
  mark(input);
}

/** "40" or "personal" becomes "40(2)" where only that fits. */
function complete(input) {
  if (typed(input).at(-1) && offered(input).length === 1) choose(input, offered(input)[0]);
}

on("focusin", ".codes [role=combobox]", (input) => {
  if (!input.value && input.required) {
    input.value = sessionStorage[LAST] ?? "";
    input.select();
  }
  narrow(input, "");
  mark(input);
});

on("input", ".codes [role=combobox]", (input) => {
  narrow(input, typed(input).at(-1));
  mark(input);
});

on("keydown", ".codes [role=combobox]", (input, event) => {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const choices = offered(input);
  if (["Enter", "Tab", ",", ";"].includes(event.key)) complete(input);
  if (!by || !choices.length) return;
  event.preventDefault();
  const from = choices.findIndex((option) => option.dataset.code === typed(input).at(-1));
  choose(input, choices[clamp(from + by, 0, choices.length - 1)]);
});

on("focusout", ".codes [role=combobox]", complete);

on("mousedown", ".codes [role=option]", (option, event) => {
  event.preventDefault();
  choose(one("[role=combobox]", option.closest(".codes")), option);
});

on("answered", "form", (form) => {
  if (form.elements.code?.value) sessionStorage[LAST] = form.elements.code.value;
});
