// A question in front of the page.

import { h } from "../lib/dom.js";

/** It goes on Escape, on its own button, or with the page. @param {string} title @param {Child} body @param {Child} [commands] */
export function dialog(title, body, commands) {
  const back = h("button", { class: "button", onclick: () => element.close() }, commands ? "Back" : "Close");
  /** @type {HTMLDialogElement} */
  const element = h(
    "dialog",
    { "aria-label": title },
    h("h2", {}, title),
    body,
    h("footer", {}, back, commands),
  );
  element.addEventListener("close", () => element.remove());
  document.body.append(element);
  element.showModal();
  return element;
}
