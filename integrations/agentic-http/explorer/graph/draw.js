// A workflow as a graph, whose nodes can show how they stand in a run.

import { fill, h, svg } from "../lib/dom.js";
import { empty, mark } from "../parts/basics.js";
import { icon } from "../parts/icons.js";
import { HEIGHT, WIDTH, layout } from "./layout.js";
import { caption } from "./words.js";

const RADIUS = 8;

/** A line of right angles, with its corners rounded. @param {import("./layout.js").Line} line */
function outline(line) {
  return line
    .map(([x, y], at) => {
      const [before, after] = [line[at - 1], line[at + 1]];
      if (!before || !after) return `${before ? "L" : "M"}${x} ${y}`;
      /** @param {[number, number]} point */
      const toward = ([a, b]) => `${x + RADIUS * Math.sign(a - x)} ${y + RADIUS * Math.sign(b - y)}`;
      return `L${toward(before)}Q${x} ${y} ${toward(after)}`;
    })
    .join("");
}

/** @param {WorkflowNode | undefined} root @param {Map<string, string>} names @param {(node: WorkflowNode) => void} onselect */
export function graph(root, names, onselect) {
  const { left, right, height, boxes, edges } = layout(root ?? { type: "sequence", id: "" });
  /** @param {number} x @param {number} y */
  const at = (x, y) => ({ left: `${left + x}px`, top: `${y}px` });
  const size = { width: `${WIDTH}px`, height: `${HEIGHT}px` };

  const drawn = boxes.map(({ node, x, y }) => {
    const state = h("span", { class: "state" });
    function onclick() {
      drawn.forEach((it) => (it.button.ariaCurrent = String(it.node === node)));
      onselect(node);
    }
    const button = h(
      "button",
      { class: "node", "data-item": true, "data-kind": node.type, style: { ...at(x, y), ...size }, onclick },
      icon(node.type),
      h(
        "span",
        { class: "words" },
        h("b", {}, node.id),
        " ",
        h("span", { class: "quiet" }, caption(node, names)),
      ),
      state,
    );
    button.classList.toggle("wide", (node.max_fanout ?? 1) > 1);
    return { node, button, state };
  });
  const labels = edges.map(({ line, label, room }) => {
    const [x = 0, y = 0] = line.at(-1) ?? [];
    return (
      label &&
      h("span", { class: "label", title: label, style: { ...at(x, y), "max-width": `${room}px` } }, label)
    );
  });
  const lines = svg("svg", {
    width: left + right,
    height,
    viewBox: `${-left} 0 ${left + right} ${height}`,
    "aria-hidden": true,
  });

  /** @param {Record<string, NodeState>} states @param {(node: string) => Row[]} rowsOf */
  function paint(states, rowsOf) {
    /** @param {import("./layout.js").Edge} edge */
    const taken = ({ into, after = "" }) =>
      into ? !["pending", "skipped", undefined].includes(states[into]) : states[after] === "succeeded";
    // A taken edge is drawn last, since arms share their first stretch.
    const ordered = edges.toSorted((a, b) => Number(taken(a)) - Number(taken(b)));
    fill(
      lines,
      ordered.map((edge) => svg("path", { d: outline(edge.line), class: taken(edge) ? "taken" : null })),
    );
    for (const { node, button, state } of drawn) {
      const now = Object.hasOwn(states, node.id) && states[node.id];
      if (!now) continue;
      // An item's last attempt is the one that counts.
      const items = button.classList.contains("wide")
        ? [...new Map(rowsOf(node.id).map((it) => [it.span.name, it.state])).values()]
        : [];
      button.dataset.state = now;
      fill(
        state,
        items.length > 0 && `${items.filter((it) => it === "succeeded").length}/${items.length}`,
        mark(now),
      );
    }
  }
  /** Scrolls to where the run is, or else to the top. */
  function aim() {
    const lively = drawn.findLast(({ button }) =>
      ["running", "waiting", "failed", "stopped"].includes(button.dataset.state ?? ""),
    );
    (lively ?? drawn[0])?.button.scrollIntoView({ block: "nearest", inline: "center" });
  }
  paint({}, () => []);
  const canvas = h(
    "div",
    { class: "canvas", style: { width: `${left + right}px`, height: `${height}px` } },
    lines,
    labels,
    drawn.map((it) => it.button),
  );
  return {
    element:
      boxes.length > 0
        ? h("div", { class: "graph" }, canvas)
        : empty("workflow", "This workflow has no steps"),
    paint,
    aim,
  };
}
