// The side of a run's page: one span with its payloads, or one node of the graph.

import { get } from "../lib/api.js";
import { fill, h, to } from "../lib/dom.js";
import { duration, inputTokens, moment, money, number } from "../lib/format.js";
import { sleep } from "../lib/poll.js";
import { alarm, badge, code, facts, failure, mark } from "../parts/basics.js";
import { icon } from "../parts/icons.js";
import { json } from "../parts/json.js";
import { rerun } from "./commands.js";
import { pathOf, rowsOfNode } from "./rows.js";

const MOST_LISTED = 20;
/** An arrow key that is held down passes many spans, whose payloads nobody wants. */
const SETTLE_MS = 80;

/** @param {string} title @param {unknown} value */
const payload = (title, value) => value !== null && value !== undefined && [h("h3", {}, title), json(value)];

/** @param {() => Reading} now @param {AbortSignal} signal @param {(span: string) => void} onselect */
export function details(now, signal, onselect) {
  const [summary, payloads, trouble] = [h("div", { class: "stack" }), h("div", { class: "stack" }), alarm()];
  /** @type {string | WorkflowNode} */
  let subject = "";
  /** The span whose payloads are shown or on their way, and its status then. */
  let loaded = "";

  /** @param {string} path */
  function again(path) {
    const { run } = now();
    return (
      path &&
      run.ended_at &&
      !run.parent_run_id &&
      h(
        "button",
        { class: "button", "data-path": path, onclick: () => rerun(run.id, path) },
        icon("rerun"),
        "Rerun from here",
      )
    );
  }

  /** @param {Span} span */
  async function load({ id, run_id, status }) {
    const wanted = `${id} ${status}`;
    if (loaded === wanted) return;
    loaded = wanted;
    fill(payloads);
    await sleep(SETTLE_MS);
    if (loaded !== wanted) return;
    /** @type {Tree} */
    const { spans } = await get(`/runs/${run_id}/spans`, { span_id: id }, signal);
    // A turn's input is only its limit of tokens.
    if (loaded === wanted)
      fill(
        payloads,
        spans.map((it) => [it.kind !== "llm" && payload("Input", it.input), payload("Output", it.output)]),
      );
  }

  /** @param {Row} row */
  function drawSpan(row) {
    const { span, state, start, end } = row;
    const isChild = row.parent && span.id === span.run_id;
    fill(
      summary,
      h("header", {}, icon(span.kind), h("h2", {}, span.name), badge(state)),
      facts({
        [{ llm: "Model", tool: "Tool", run: "Definition", branch: "Took" }[String(span.kind)] ?? "For"]:
          span.detail,
        Began: moment(span.started_at),
        Duration: end !== null && duration(end - start),
        Cost: span.cost_cents > 0 && money(span.cost_cents),
        Tokens:
          span.usage && `${number(inputTokens(span.usage))} in, ${number(span.usage.output_tokens)} out`,
        Attempt: (span.attempt ?? 1) > 1 && span.attempt,
        Key: span.kind === "tool" && span.idempotency_key && code(span.idempotency_key),
        Kept: span.kept && "From the earlier run",
      }),
      span.error && failure(span.error),
      h(
        "div",
        { class: "commands" },
        isChild && h("a", { class: "button", href: to(`/runs/${span.id}`) }, "Open this run"),
        // A wide tool's item, or an agent's call, is done again with its whole node or turn.
        span.kind !== "context" &&
          again(
            pathOf(row)
              .join("/")
              .replace(isChild ? "" : /\/\d+$/, ""),
          ),
      ),
    );
    load(span).then(
      () => trouble.report(null),
      (error) => {
        loaded = "";
        trouble.report(error);
      },
    );
  }

  /** @param {WorkflowNode} node */
  function drawNode(node) {
    const rows = rowsOfNode(now(), node.id);
    const worstFirst = rows.toSorted((a, b) => Number(b.state === "failed") - Number(a.state === "failed"));
    /** @param {Row} row */
    const link = ({ span, state }) =>
      h(
        "button",
        { class: "button", "data-key": span.id, onclick: () => onselect(span.id) },
        mark(state),
        span.name,
      );
    loaded = "";
    fill(
      summary,
      h("header", {}, icon(node.type), h("h2", {}, node.id), badge(now().tree.nodes[node.id] ?? "pending")),
      h(
        "div",
        { class: "commands" },
        worstFirst.slice(0, MOST_LISTED).map(link),
        rows.length > 0 && again(node.id),
      ),
      rows.length > MOST_LISTED &&
        h("p", { class: "quiet" }, `The timeline has ${rows.length - MOST_LISTED} more.`),
    );
    fill(payloads, payload("Definition", node));
  }

  function refresh() {
    if (typeof subject !== "string") return drawNode(subject);
    const row = now().rows.get(subject) ?? now().rows.get(now().run.id);
    if (row) drawSpan(row);
  }
  /** @param {string | WorkflowNode} next */
  function show(next) {
    subject = next;
    refresh();
  }
  return {
    element: h(
      "section",
      { class: "card details", "aria-label": "Details" },
      summary,
      trouble.element,
      payloads,
    ),
    refresh,
    show,
  };
}
