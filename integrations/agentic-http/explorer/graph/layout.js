// Places a workflow's nodes, top to bottom. The language nests, so each piece is laid out around its
// own axis and then moved whole, and no two edges cross.

import { conditionText } from "./words.js";

export const [WIDTH, HEIGHT] = [208, 50];
const [ACROSS, DOWN, BEND] = [24, 26, 14];
/** The room that a fork leaves for its labels. */
const FORK = 62;
const EMPTY_WIDTH = 104;

/**
 * @typedef {{node: WorkflowNode, x: number, y: number}} Box Its middle and its top.
 * @typedef {[x: number, y: number][]} Line
 * @typedef {{line: Line, into?: string, after?: string, label?: string, room?: number}} Edge It is taken once the
 *   node `into` is entered, or once the walk has gone on `after` one.
 * @typedef {{left: number, right: number, height: number, boxes: Box[], edges: Edge[], ends: boolean}} Piece
 *   It is entered at (0, 0), and left at (0, height) unless it `ends` the workflow.
 * @typedef {{piece: Piece, label?: string, into?: string, after: string}} Arm
 */

/** @returns {Piece} */
const nothing = () => ({
  left: EMPTY_WIDTH / 2,
  right: EMPTY_WIDTH / 2,
  height: 0,
  boxes: [],
  edges: [],
  ends: false,
});

/** @param {WorkflowNode} node @returns {Piece} */
const leaf = (node) => ({
  left: WIDTH / 2,
  right: WIDTH / 2,
  height: HEIGHT,
  boxes: [{ node, x: 0, y: 0 }],
  edges: [],
  ends: node.type === "end",
});

/** @param {Piece} whole @param {Piece} piece @param {number} x @param {number} y */
function add(whole, piece, x, y) {
  for (const box of piece.boxes) whole.boxes.push({ ...box, x: box.x + x, y: box.y + y });
  for (const edge of piece.edges)
    whole.edges.push({ ...edge, line: edge.line.map(([a, b]) => [a + x, b + y]) });
  whole.left = Math.max(whole.left, piece.left - x);
  whole.right = Math.max(whole.right, piece.right + x);
  whole.height = Math.max(whole.height, y + piece.height);
}

/** @param {WorkflowNode[]} steps */
function sequence(steps) {
  const whole = nothing();
  for (const step of steps) {
    const [piece, top] = [layout(step), whole.height && whole.height + DOWN];
    if (piece.height === 0) continue;
    if (top && !whole.ends)
      whole.edges.push({
        line: [
          [0, whole.height],
          [0, top],
        ],
        into: step.id,
      });
    add(whole, piece, 0, top);
    whole.ends ||= piece.ends;
  }
  return whole;
}

/** @param {WorkflowNode} node @param {Arm[]} arms */
function fork(node, arms) {
  const whole = leaf(node);
  if (arms.length === 0) return whole;
  let reach = 0;
  const placed = arms.map((arm) => {
    const x = reach + arm.piece.left;
    reach = x + arm.piece.right + ACROSS;
    return { ...arm, x };
  });
  // The axis runs between the arms that go on, so that the main path stays straight.
  const onward = placed.filter((it) => !it.piece.ends);
  const xs = (onward.length > 0 ? onward : placed).map((it) => it.x);
  const axis = (Math.min(...xs) + Math.max(...xs)) / 2;
  const top = HEIGHT + (arms.some((it) => it.label) ? FORK : DOWN + BEND);
  const join = top + Math.max(...arms.map((it) => it.piece.height)) + (onward.length > 1 ? DOWN : 0);
  for (const { piece, label, into, after, x: from } of placed) {
    const x = from - axis;
    const room = 2 * Math.min(piece.left, piece.right);
    whole.edges.push({
      line: [
        [0, HEIGHT],
        [0, HEIGHT + BEND],
        [x, HEIGHT + BEND],
        [x, top],
      ],
      ...(into ? { into } : { after }),
      label,
      room,
    });
    add(whole, piece, x, top);
    if (!piece.ends)
      whole.edges.push({
        line: [
          [x, top + piece.height],
          [x, join],
          [0, join],
        ],
        after,
      });
  }
  return { ...whole, height: join, ends: onward.length === 0 };
}

/** @param {WorkflowNode} node @param {string} [label] @returns {Arm} */
const arm = (node, label) => ({ piece: layout(node), label, into: node.id, after: node.id });

/** The workflow ends behind an approval's handler. @param {WorkflowNode | undefined} node @param {string} label */
const handler = (node, label) =>
  (node ? [arm(node, label)] : []).map((it) => ({ ...it, piece: { ...it.piece, ends: true } }));

/** @param {WorkflowNode} node @returns {Piece} */
export function layout(node) {
  if (node.type === "sequence") return sequence(node.steps ?? []);
  if (node.type === "parallel")
    return fork(
      node,
      (node.branches ?? []).map((it) => arm(it)),
    );
  if (node.default)
    return fork(node, [
      ...(node.cases ?? []).map((it) => arm(it.then, conditionText(it.when))),
      arm(node.default, "otherwise"),
    ]);
  if (!node.on_reject && !node.on_expire) return leaf(node);
  return fork(node, [
    ...handler(node.on_reject, "rejected"),
    { piece: nothing(), label: "approved", after: node.id },
    ...handler(node.on_expire, "expired"),
  ]);
}
