// Cancelling a run and rerunning one. Each asks first.

import { Refusal, post } from "../lib/api.js";
import { fill, h, to } from "../lib/dom.js";
import { action } from "../parts/action.js";
import { alarm, code, notice } from "../parts/basics.js";
import { dialog } from "../parts/dialog.js";
import { json } from "../parts/json.js";

/** @param {Run} run */
export function cancel(run) {
  const [{ element, report }, reason] = [alarm(), h("input")];
  const confirm = action("Cancel the run", "primary danger", report, async () => {
    await post(`/runs/${run.id}/cancel`, { reason: reason.value.trim() || "from the explorer" });
    dispatchEvent(new Event("changed"));
    asking.close();
  });
  const warning = h(
    "p",
    {},
    "This ends the run and every run below it. A call that is in flight may still take effect.",
  );
  const asking = dialog(
    `Cancel ${run.definition_name}?`,
    [warning, h("label", {}, "Reason (optional)", reason), element],
    confirm,
  );
}

/** @param {string} id @param {string} [from] The path of a node to do again. */
export function rerun(id, from) {
  const [{ element, report }, repeats, consent] = [
    alarm(),
    h("div", { class: "stack" }),
    h("input", { type: "checkbox" }),
  ];
  // One key for the dialog, so that a retry after a lost answer finds the same rerun.
  const key = { "Idempotency-Key": crypto.getRandomValues(new Uint32Array(4)).join("-") };

  /** @param {unknown} error */
  function refused(error) {
    const effects = error instanceof Refusal && error.problem.repeats;
    if (!effects || effects.length === 0) return report(error);
    fill(
      repeats,
      notice("partial", "These calls would be made a second time."),
      effects.map((it) => [
        h("p", {}, code(it.tool), " at ", code(it.node), it.unknown && ", whose effect is unknown"),
        json(it.arguments),
      ]),
      h("label", { class: "check" }, consent, "Make them again"),
    );
    consent.focus();
  }
  const confirm = action("Start the rerun", "primary", refused, async () => {
    /** @type {Run} */
    const started = await post(`/runs/${id}/rerun`, { from, repeat_effects: consent.checked }, key);
    location.hash = to(`/runs/${started.id}`);
  });
  const plan = from
    ? ["A new run does ", code(from), " again, and all that comes after it."]
    : "A new run keeps the work that succeeded, and does the rest.";
  dialog("Rerun", [h("p", {}, plan), repeats, element], confirm);
}
