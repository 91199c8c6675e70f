// Where a tree's money and time went, by model and tool.

import { fill, h } from "../lib/dom.js";
import { duration, inputTokens, money, number, sum } from "../lib/format.js";
import { empty, table } from "../parts/basics.js";
import { icon } from "../parts/icons.js";

/** @param {Row[]} rows */
const cost = (rows) => sum(rows, (it) => it.span.cost_cents);

/** @param {Child} name @param {Row[]} rows */
function cells(name, rows) {
  const usages = rows.flatMap((it) => it.span.usage ?? []);
  /** @param {(usage: Tokens) => number} of */
  const tokens = (of) => usages.length > 0 && number(sum(usages, of));
  const took = duration(sum(rows, ({ start, end }) => (end ?? start) - start));
  return [
    name,
    number(rows.length),
    took,
    tokens(inputTokens),
    tokens((it) => it.cached_input_tokens),
    tokens((it) => it.output_tokens),
    money(cost(rows)),
  ];
}

/** @param {() => Reading} now */
export function costs(now) {
  const element = h("div", { class: "pane" });
  function refresh() {
    const calls = [...now().rows.values()].filter(({ span }) => span.attempt !== null);
    const callees = [...Map.groupBy(calls, ({ span }) => `${span.kind} ${span.detail}`).values()].sort(
      (a, b) => cost(b) - cost(a),
    );
    const lines = callees.map((rows) =>
      cells(
        rows.slice(0, 1).map(({ span }) => [icon(span.kind), " ", span.detail]),
        rows,
      ),
    );
    const headings = [
      "Model or tool",
      ">Calls",
      ">Time",
      ">Tokens in",
      ">Of those, cached",
      ">Tokens out",
      ">Cost",
    ];
    fill(
      element,
      calls.length > 0
        ? table(headings, [...lines, cells(h("b", {}, "Total"), calls)])
        : empty("spend", "Nothing has been called"),
    );
  }
  return { element, refresh };
}
