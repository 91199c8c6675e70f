// A button that changes something on the server.

import { h } from "../lib/dom.js";

/**
 * It ignores a second press while the first is under way, and keeps the focus.
 * @param {string} name @param {string} look @param {(error: unknown) => void} report @param {() => Promise<unknown>} act
 */
export function action(name, look, report, act) {
  const button = h("button", { type: "button", class: `button ${look}`, onclick }, name);
  async function onclick() {
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    report(null);
    await act().catch(report);
    button.ariaBusy = null;
  }
  return button;
}
