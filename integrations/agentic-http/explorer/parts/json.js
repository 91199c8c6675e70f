// A value, shown exactly: the text on the page is JSON that means the same.

import { h } from "../lib/dom.js";
import { Exact, isMapping, parse } from "../lib/exact.js";

const RIGHT_TO_LEFT = String.raw`[[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]--\p{C}]+`;
const PHRASE = new RegExp(`(${RIGHT_TO_LEFT}(?: ${RIGHT_TO_LEFT})*)`, "v");

/** Each right-to-left phrase is isolated, so that it cannot reorder the numbers beside it. @param {string} look @param {string} text */
function quoted(look, text) {
  return h(
    "span",
    { class: look },
    JSON.stringify(text)
      .split(PHRASE)
      .map((it, at) => (at % 2 ? h("bdi", {}, it) : it)),
  );
}

/** @param {unknown} value @param {string} indent @returns {Child} */
function draw(value, indent) {
  const inner = `${indent}  `;
  /** @param {string} open @param {Child[]} items @param {string} close */
  const around = (open, items, close) => [
    open,
    items.map((it, at) => [`${at ? "," : ""}\n${inner}`, it]),
    items.length > 0 && `\n${indent}`,
    close,
  ];
  if (Array.isArray(value))
    return around(
      "[",
      value.map((it) => draw(it, inner)),
      "]",
    );
  if (isMapping(value))
    return around(
      "{",
      Object.entries(value).map(([key, it]) => [quoted("key", key), ": ", draw(it, inner)]),
      "}",
    );
  if (typeof value === "string") return quoted("string", value);
  return h("span", { class: "literal" }, value instanceof Exact ? value.source : String(value));
}

/** @param {unknown} value */
export const json = (value) => h("pre", { class: "json" }, draw(value, ""));

/** Text that is usually JSON, as a model's arguments are. @param {string} text */
export function jsonOrText(text) {
  try {
    return json(parse(text));
  } catch {
    return h("pre", { class: "json" }, text);
  }
}
