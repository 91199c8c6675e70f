// The top of a run's page: what it is, how it stands, and how it ended.

import { h, to } from "../lib/dom.js";
import { inputTokens, money, number, spoken, sum, who } from "../lib/format.js";
import {
  badge,
  chips,
  code,
  elapsed,
  facts,
  failure,
  heading,
  notice,
  runLink,
  stateOf,
  time,
} from "../parts/basics.js";
import { icon } from "../parts/icons.js";
import { cancel, rerun } from "./commands.js";

/** @param {Reading} reading */
export function header({ run, tree }) {
  const tokens = sum(tree.spans, ({ usage }) => (usage ? inputTokens(usage) + usage.output_tokens : 0));
  const commands = h(
    "div",
    { class: "commands" },
    h("a", { class: "button", href: to(`/definitions/${run.definition_id}`) }, "Definition"),
    !run.ended_at && h("button", { class: "button danger", onclick: () => cancel(run) }, "Cancel run"),
    run.ended_at &&
      !run.parent_run_id &&
      !run.purged &&
      h("button", { class: "button", onclick: () => rerun(run.id) }, icon("rerun"), "Rerun"),
  );
  return [
    heading(run.definition_name, badge(stateOf(run)), h("code", { class: "quiet id" }, run.id), commands),
    facts(
      {
        Started: time(run.created_at),
        Duration: elapsed(run),
        Cost: money(run.cost_cents),
        Tokens: tokens > 0 && number(tokens),
        "Child runs": tree.runs.length > 1 && number(tree.runs.length - 1),
        "Started by": who(run.principal),
        Parent: run.parent_run_id && runLink(run.parent_run_id),
        "Rerun of": tree.rerun_of && runLink(tree.rerun_of),
        Labels: Object.keys(run.labels).length > 0 && chips(run.labels),
      },
      "strip",
    ),
    run.error && failure(run.error),
    run.cancellation &&
      notice("cancelled", `Cancelled by ${who(run.cancellation.by)}: `, run.cancellation.reason),
    stateOf(run) === "partial" &&
      notice("partial", `It succeeded only in part. ${spoken(run.partial_reason ?? "")}.`),
    run.result?.truncated && notice("partial", "Its output was cut to size."),
    run.purged &&
      notice("cancelled", "This run has been ", code("purged"), ", so its spans and payloads are gone."),
  ];
}
