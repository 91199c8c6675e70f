// The forms that close an item.

import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { parseTyped } from "../lib/exact.js";
import { action } from "../parts/action.js";
import { alarm } from "../parts/basics.js";
import { editor } from "./edit.js";

/** What both forms have: a comment, a place for a refusal, and a way to make their buttons. @param {InboxItem} item */
function form(item) {
  const [{ element, report }, comment] = [alarm(), h("input")];
  /** @param {string} name @param {string} look @param {string} verb @param {() => Mapping} body */
  const command = (name, look, verb, body) =>
    action(name, look, report, async () => {
      await post(`/approvals/${item.id}/${verb}`, { ...body(), comment: comment.value.trim() || undefined });
      dispatchEvent(new Event("changed"));
    });
  /** @param {Child[]} commands */
  const foot = (...commands) => [
    h("label", {}, "Comment (optional)", comment),
    element,
    h("div", { class: "commands" }, commands),
  ];
  return { command, foot, report };
}

/** @param {InboxItem} item @param {(edit: Mapping | undefined) => void} preview */
export function approvalForm(item, preview) {
  const { command, foot, report } = form(item);
  const edits = editor(item, report, (edit) => {
    approve.textContent = edit ? "Approve as edited" : "Approve";
    preview(edit);
  });
  const approve = command("Approve", "primary", "approve", () => ({ edit: edits.read() }));
  return [
    edits.element,
    foot(
      approve,
      command("Reject", "danger", "reject", () => ({})),
    ),
  ];
}

/** @param {InboxItem} item */
export function resolutionForm(item) {
  const { command, foot } = form(item);
  const result = h("textarea", { class: "mono", rows: 3, spellcheck: "false" }, "{}");
  return [
    h("label", {}, "If it took effect, what the tool would have answered, as JSON", result),
    foot(
      command("It took effect", "primary", "resolve", () => ({
        outcome: "done",
        result: parseTyped(result.value),
      })),
      command("Call it again", "", "resolve", () => ({ outcome: "retry" })),
      command("It failed", "danger", "resolve", () => ({ outcome: "failed" })),
    ),
  ];
}
