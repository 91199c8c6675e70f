// The list of runs. Its filters live in the address.

import { get } from "../lib/api.js";
import { fill, h, to } from "../lib/dom.js";
import { money, shortId, spoken } from "../lib/format.js";
import { poll } from "../lib/poll.js";
import {
  alarm,
  badge,
  chips,
  choices,
  code,
  elapsed,
  empty,
  heading,
  pager,
  stateOf,
  table,
  time,
} from "../parts/basics.js";

const STATUSES = ["queued", "running", "waiting", "succeeded", "failed", "cancelled"];
const PERIODS = {
  "": "Any time",
  1: "Last hour",
  24: "Last 24 hours",
  168: "Last 7 days",
  720: "Last 30 days",
};

/** @param {URLSearchParams} query */
function filters(query) {
  /** @param {string} name @param {string} label @param {string} placeholder */
  const field = (name, label, placeholder) =>
    h("input", {
      type: "search",
      name,
      "data-key": name,
      "aria-label": label,
      placeholder,
      value: query.get(name),
    });
  /** @param {Event} event */
  function apply(event) {
    event.preventDefault();
    const values = Object.fromEntries(
      [...new FormData(form)].map(([key, value]) => [key, String(value).trim()]),
    );
    location.hash = to("/runs", { status: query.get("status"), ...values });
  }
  const periods = Object.entries(PERIODS).sort(([a], [b]) => Number(a) - Number(b));
  const form = h(
    "form",
    { class: "filters", role: "search", onsubmit: apply },
    choices("/runs", query, "status", [
      ["", "All"],
      ...STATUSES.map((it) => /** @type {[string, string]} */ ([it, spoken(it)])),
    ]),
    field("definition", "Definition", "Definition"),
    field("label", "Label", "label=value"),
    field("error_code", "Error code", "Error code"),
    h(
      "select",
      { name: "hours", "data-key": "hours", "aria-label": "Period", onchange: apply },
      periods.map(([value, name]) => h("option", { value, selected: query.get("hours") === value }, name)),
    ),
    h(
      "label",
      { class: "check" },
      h("input", {
        type: "checkbox",
        name: "children",
        "data-key": "children",
        checked: query.has("children"),
        onchange: apply,
      }),
      "Child runs",
    ),
    h("button", { class: "button", "data-key": "filter" }, "Filter"),
  );
  return form;
}

/** @param {RunSummary} run */
function cells(run) {
  const why = run.error_code ?? run.partial_reason;
  return [
    [
      h("a", { class: "whole-row", href: to(`/runs/${run.id}`), "data-item": true }, run.definition_name),
      " ",
      h("code", { class: "quiet" }, shortId(run.id)),
    ],
    [
      badge(stateOf(run)),
      " ",
      h("span", { class: "quiet" }, why ? code(why) : run.waiting_on && `on ${run.waiting_on}`),
    ],
    chips(run.labels),
    time(run.created_at),
    elapsed(run),
    money(run.cost_cents),
  ];
}

/** @param {Visit} visit */
export function runsPage({ root, query, signal }) {
  const [trouble, list] = [alarm(), h("div")];
  fill(root, heading("Runs"), filters(query), trouble.element, list);
  const { status, definition, label, error_code, cursor, hours, children } = Object.fromEntries(query);
  const nothing =
    query.size > 0
      ? empty(
          "runs",
          "No run matches",
          "A name or a label must match in full. ",
          h("a", { href: to("/runs") }, "Clear the filters"),
        )
      : empty("runs", "No runs yet", "Start one with ", code("agentic run NAME"), ", and it appears here.");
  poll(
    signal,
    3000,
    async () => {
      const since = hours && new Date(Date.now() - Number(hours) * 3_600_000).toISOString();
      /** @type {List<RunSummary>} */
      const { items, next } = await get(
        "/runs",
        { status, definition, label, error_code, cursor, since, roots: !children, limit: 50 },
        signal,
      );
      const shown =
        items.length > 0
          ? table(["Run", "Status", "Labels", ">Started", ">Duration", ">Cost"], items.map(cells))
          : nothing.cloneNode(true);
      fill(list, h("div", { class: "card" }, shown), pager("/runs", query, next));
    },
    trouble.report,
  );
}
