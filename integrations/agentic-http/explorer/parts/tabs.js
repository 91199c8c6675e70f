// Tabs that the arrow keys move between, and that the address remembers.

import { fill, h, remember } from "../lib/dom.js";

/** @typedef {{element: HTMLElement, refresh?: () => void, onshow?: () => void}} Pane */

/** Only the pane that is showing is refreshed. @param {Record<string, Pane>} panes @param {URLSearchParams} query */
export function tabs(panes, query) {
  const names = Object.keys(panes);
  let current = Math.max(0, names.indexOf(query.get("tab") ?? ""));
  const buttons = names.map((name, at) => h("button", { role: "tab", onclick: () => choose(at) }, name));
  const panel = h("div", { role: "tabpanel" });
  const pane = () => panes[names[current] ?? ""];

  function show() {
    buttons.forEach((it, at) =>
      Object.assign(it, { ariaSelected: String(at === current), tabIndex: at === current ? 0 : -1 }),
    );
    panel.ariaLabel = names[current] ?? null;
    fill(panel);
    fill(panel, pane()?.element);
    requestAnimationFrame(() => pane()?.onshow?.());
  }
  /** @param {number} at */
  function choose(at) {
    current = (at + names.length) % names.length;
    remember(query, "tab", names[current] ?? "");
    show();
    pane()?.refresh?.();
    buttons[current]?.focus();
  }
  /** @param {KeyboardEvent} event */
  function onkeydown({ key }) {
    if (key === "ArrowLeft" || key === "ArrowRight") choose(current + (key === "ArrowLeft" ? -1 : 1));
  }
  show();
  return {
    element: h("section", { class: "card tabs" }, h("div", { role: "tablist", onkeydown }, buttons), panel),
    refresh: () => pane()?.refresh?.(),
  };
}
