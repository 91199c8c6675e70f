// What the graph says of a node and of a condition.

import { isMapping } from "../lib/exact.js";
import { duration } from "../lib/format.js";

/** @type {Record<string, string>} */
const SIGNS = { eq: "=", ne: "≠", lt: "<", lte: "≤", gt: ">", gte: "≥", in: "in", not_in: "not in" };

/** @param {unknown} path */
const fact = (path) =>
  typeof path === "string" ? path.replace(/^steps\./, "").replace(".output.", ".") : JSON.stringify(path);

/** @param {Condition} condition @returns {string} */
export function conditionText({ op, path, value, of }) {
  const parts = [of ?? []].flat().map((it) => (it.of ? `(${conditionText(it)})` : conditionText(it)));
  if (of) return op === "not" ? `not ${parts.join("")}` : parts.join(` ${op} `);
  if (op === "exists") return `${fact(path)} exists`;
  return `${fact(path)} ${SIGNS[op]} ${isMapping(value) && "$ref" in value ? fact(value.$ref) : JSON.stringify(value)}`;
}

/** @param {WorkflowNode} node @param {Map<string, string>} names Of definitions, by id. */
export function caption(node, names) {
  const target = node.agent ?? node.workflow;
  const name = target && (names.get(target) ?? target);
  if (name) return name === node.id ? node.type : name;
  if (node.type === "wait") return node.event_type ?? `for ${duration(1000 * (node.timeout_s ?? 0))}`;
  return node.tool ?? node.action ?? node.type;
}
