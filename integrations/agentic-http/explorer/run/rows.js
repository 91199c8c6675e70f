// The spans of a tree, as rows.

import { stateOf } from "../parts/basics.js";

/** @param {Span} span @returns {State} */
function stateOfSpan({ status, kind, error }) {
  if (status === "running") return kind === "wait" || kind === "approval" ? "waiting" : "running";
  if (status === "ok") return "succeeded";
  return error?.code === "run_ended" ? "stopped" : "failed";
}

/** Each row by its span's id, the top one first. A run's own span has the run's id. @param {Tree} tree */
export function arrange({ runs, spans }) {
  const states = new Map(runs.map((run) => [run.id, stateOf(run)]));
  /** @type {Map<string, Row>} */
  const rows = new Map();
  for (const span of spans) {
    const parent = rows.get(span.parent_span_id ?? "") ?? null;
    const [start, end] = [Date.parse(span.started_at), span.ended_at ? Date.parse(span.ended_at) : null];
    const row = {
      span,
      state: states.get(span.id) ?? stateOfSpan(span),
      start,
      end,
      depth: parent ? parent.depth + 1 : 0,
      parent,
      children: [],
    };
    parent?.children.push(row);
    rows.set(span.id, row);
  }
  for (const row of rows.values()) {
    // The items of a wide node stay in their list's order, whichever began first.
    const began = new Map(
      [...Map.groupBy(row.children, nodeOf)].map(([node, its]) => [node, Math.min(...its.map(microStart))]),
    );
    row.children.sort((a, b) => (began.get(nodeOf(a)) ?? 0) - (began.get(nodeOf(b)) ?? 0));
  }
  return rows;
}

/** A date keeps only milliseconds, and several steps can begin in one. @param {Row} row */
const microStart = (row) => row.start + Number(row.span.started_at.slice(23, 26)) / 1000;

/** The node of a row, whose name is `node`, or `node/3` for an item. @param {Row} row */
export const nodeOf = (row) => row.span.name.split("/")[0] ?? "";

/** The run in which a row's node is. A child's own span stands for a node of its parent. @param {Row} row */
export const ownerOf = (row) => row.parent?.span.run_id;

/** The rows of one node of the top run. @param {Reading} reading @param {string} node */
export const rowsOfNode = ({ run, rows }, node) =>
  [...rows.values()].filter((row) => ownerOf(row) === run.id && nodeOf(row) === node);

/** The way down to a row, as in `people/3/send`. The top's is empty. @param {Row | null | undefined} row @returns {string[]} */
export function pathOf(row) {
  if (!row?.parent) return [];
  let run = row.parent;
  while (run.span.id !== run.span.run_id && run.parent) run = run.parent;
  return [...pathOf(run), row.span.name];
}

/** The rows to show, in order. With `matches`, those are the rows that match and the ones above them.
 * @param {Row} row @param {(row: Row) => boolean} isOpen @param {((row: Row) => boolean) | null} matches @returns {Row[]}
 */
export function flatten(row, isOpen, matches) {
  const below = matches || isOpen(row) ? row.children.flatMap((it) => flatten(it, isOpen, matches)) : [];
  return !matches || below.length > 0 || matches(row) ? [row, ...below] : [];
}
