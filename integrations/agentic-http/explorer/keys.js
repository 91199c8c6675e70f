// The shortcuts that work on every page. None of them changes anything.

import { h, to } from "./lib/dom.js";
import { facts } from "./parts/basics.js";
import { dialog } from "./parts/dialog.js";

/** @type {Record<string, string>} */
const PLACES = { r: "runs", i: "inbox", d: "definitions", s: "spend" };

export function showKeys() {
  /** @param {string[]} names */
  const press = (...names) => names.map((name) => h("kbd", {}, name));
  dialog(
    "Keyboard shortcuts",
    facts(
      {
        ...Object.fromEntries(
          Object.entries(PLACES).map(([key, place]) => [`Go to ${place}`, press("g", key)]),
        ),
        "Next or previous item": press("j", "k"),
        Filter: press("/"),
        "Move in the timeline": press("↑", "↓", "Home", "End"),
        "Fold or unfold a span": press("←", "→"),
        "Open a child run": press("Enter"),
      },
      "facts shortcuts",
    ),
  );
}

/** @param {number} by */
function step(by) {
  const items = [...document.querySelectorAll("[data-item]")].filter((it) => it instanceof HTMLElement);
  const focused = items.findIndex((it) => it === document.activeElement);
  const from = focused >= 0 ? focused : items.findIndex((it) => it.ariaCurrent === "true");
  items[Math.max(0, from + by)]?.focus();
}

export function keys() {
  let last = "";
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    const typing = target instanceof Element && target.closest("input, textarea, select, dialog");
    if (typing || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const place = last === "g" && PLACES[key];
    last = key;
    if (place) location.hash = to(`/${place}`);
    else if (key === "j" || key === "k") step(key === "j" ? 1 : -1);
    else if (key === "/")
      /** @type {HTMLElement | null} */ (document.querySelector("input[type=search]"))?.focus();
    else if (key === "?") showKeys();
    else return;
    event.preventDefault();
  });
}
