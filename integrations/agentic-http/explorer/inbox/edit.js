// The fields with which a person replaces an approval's editable keys.

import { h } from "../lib/dom.js";
import { isMapping, parseTyped } from "../lib/exact.js";
import { escapeUnseen, hides } from "../lib/reveal.js";
import { code } from "../parts/basics.js";

/** Plain text is edited as it reads. Anything else is edited as JSON, where nothing can hide. @param {string} key @param {unknown} value */
function field(key, value) {
  const plain = typeof value === "string" && !hides(value);
  const original = plain ? value : escapeUnseen(JSON.stringify(value ?? null, null, 2));
  const input = h("textarea", {
    class: plain ? null : "mono",
    spellcheck: String(plain),
    rows: Math.min(12, original.split("\n").length),
  });
  input.value = original;
  /** @returns {[string, unknown][]} */
  function change() {
    try {
      return input.value === original ? [] : [[key, plain ? input.value : parseTyped(input.value)]];
    } catch (cause) {
      throw new Error(`${key}: ${cause instanceof Error ? cause.message : cause}`, { cause });
    }
  }
  return { element: h("label", {}, h("span", {}, "Edit ", code(key), !plain && ", as JSON"), input), change };
}

/** @param {InboxItem} item @param {(error: unknown) => void} report @param {(edit: Mapping | undefined) => void} onedit */
export function editor({ editable = {}, input }, report, onedit) {
  const fields = Object.keys(editable).map((key) => field(key, isMapping(input) ? input[key] : null));
  /** Only the keys that were changed. It throws while one is not JSON. */
  function read() {
    const changes = fields.flatMap((it) => it.change());
    return changes.length > 0 ? Object.fromEntries(changes) : undefined;
  }
  function oninput() {
    try {
      onedit(read());
      report(null);
    } catch (error) {
      report(error);
    }
  }
  return {
    element:
      fields.length > 0 &&
      h(
        "div",
        { class: "stack", oninput },
        fields.map((it) => it.element),
      ),
    read,
  };
}
