// The spans of the whole tree against time. Only the rows in view are on the page.

import { fill, h, to } from "../lib/dom.js";
import { count, duration, money } from "../lib/format.js";
import { mark } from "../parts/basics.js";
import { icon } from "../parts/icons.js";
import { flatten } from "./rows.js";
import { scale } from "./scale.js";

const ROW_PX = 30;
const SPARE_ROWS = 8;
/** A run with more siblings than this starts folded. */
const CROWD = 12;

/** @param {number} share */
const percent = (share) => `${(100 * share).toFixed(2)}%`;

/** @param {() => Reading} now @param {() => string} selected @param {(span: string) => void} onselect @param {AbortSignal} signal */
export function timeline(now, selected, onselect, signal) {
  /** @type {Map<string, boolean>} */
  const unfolded = new Map();
  /** @type {Row[]} */
  let shown = [];
  let axis = scale([], 0);
  const filter = h("input", {
    type: "search",
    "aria-label": "Filter spans",
    placeholder: "Filter by name, tool or state",
    oninput: refresh,
  });
  const [total, ticks, gaps, list] = [
    h("span", { class: "quiet" }),
    h("div", { class: "ticks" }),
    h("div", { class: "gaps" }),
    h("div"),
  ];
  const plot = h("div", { class: "plot" }, gaps, list);
  const view = h(
    "div",
    { class: "spans", role: "tree", "aria-label": "Spans", tabindex: 0, onscroll: draw, onkeydown },
    plot,
  );
  view.style.setProperty("--row", `${ROW_PX}px`);

  /** @param {Row} row */
  const isOpen = (row) =>
    filter.value.trim() !== "" || (unfolded.get(row.span.id) ?? (row.parent?.children.length ?? 0) <= CROWD);

  function refresh() {
    const rows = [...now().rows.values()];
    const words = filter.value.toLowerCase().split(" ").filter(Boolean);
    /** @param {Row} row */
    const matches = ({ span, state }) =>
      words.every((word) =>
        `${span.name} ${span.detail} ${span.kind} ${state} ${span.error?.code ?? ""}`
          .toLowerCase()
          .includes(word),
      );
    shown = rows[0] ? flatten(rows[0], isOpen, words.length > 0 ? matches : null) : [];
    fill(total, words.length > 0 && `${rows.filter(matches).length} of `, count(rows.length, "span"));
    plot.style.height = `${shown.length * ROW_PX}px`;
    tick();
  }

  function tick() {
    axis = scale([...now().rows.values()], Date.now());
    fill(
      ticks,
      [0, 0.25, 0.5, 0.75, 1].map((share) => h("span", {}, share ? duration(axis.offset(share)) : "0")),
    );
    fill(
      gaps,
      axis.cuts.map(([start, end]) => h("i", { style: stretch(start, end) })),
    );
    ticks.title =
      axis.cuts.length > 0 ? "Hatched stretches had no call in flight, and are drawn shorter." : "";
    draw();
  }

  /** @param {number} start @param {number} end */
  const stretch = (start, end) => ({
    left: percent(axis.place(start)),
    width: percent(axis.place(end) - axis.place(start)),
  });

  function draw() {
    const first = Math.max(0, Math.floor(view.scrollTop / ROW_PX) - SPARE_ROWS);
    const rows = shown.slice(first, first + Math.ceil(innerHeight / ROW_PX) + 2 * SPARE_ROWS);
    fill(
      list,
      rows.map((row, at) => line(row, first + at)),
    );
    view.setAttribute("aria-activedescendant", `span-${selected()}`);
  }

  /** @param {Row} row @param {number} at */
  function line(row, at) {
    const { span, state, start, end, depth, children } = row;
    const attributes = {
      id: `span-${span.id}`,
      role: "treeitem",
      "aria-level": depth + 1,
      "aria-selected": span.id === selected(),
      "aria-expanded": children.length > 0 ? isOpen(row) : null,
      style: { top: `${at * ROW_PX}px`, "--depth": String(depth) },
      // A live row is drawn anew between a press and its release, which would lose a click.
      onpointerdown: (/** @type {PointerEvent} */ event) => {
        event.preventDefault();
        view.focus({ preventScroll: true });
        if (event.target instanceof Element && event.target.closest(".fold")) fold(row, !isOpen(row));
        select(row);
      },
    };
    return h(
      "div",
      attributes,
      h(
        "span",
        { class: "name" },
        h("span", { class: "fold" }, children.length > 0 && icon("chevron")),
        mark(state),
        h("b", {}, span.name),
        h("span", { class: "quiet" }, span.detail !== span.name && span.detail),
        (span.attempt ?? 1) > 1 && h("span", { class: "chip" }, `try ${span.attempt}`),
        span.kept && h("span", { class: "chip" }, "kept"),
      ),
      h(
        "span",
        { class: "track" },
        h("i", { "data-kind": span.kind, "data-state": state, style: stretch(start, end ?? axis.now) }),
      ),
      h("span", { class: "number" }, duration((end ?? axis.now) - start)),
      h("span", { class: "number quiet" }, span.cost_cents > 0 && money(span.cost_cents)),
    );
  }

  /** @param {Row} row @param {boolean} open */
  function fold(row, open) {
    unfolded.set(row.span.id, open);
    refresh();
  }

  /** @param {Row | null | undefined} row */
  function select(row) {
    if (!row) return;
    onselect(row.span.id);
    scrollToSelected();
  }

  const position = () => shown.findIndex((it) => it.span.id === selected());

  function scrollToSelected() {
    const top = position() * ROW_PX;
    view.scrollTop = Math.max(Math.min(view.scrollTop, top), top + ROW_PX - view.clientHeight);
    draw();
  }

  /** The address or the graph may have chosen a span that is folded away. */
  function onshow() {
    for (let row = now().rows.get(selected())?.parent; row; row = row.parent) unfolded.set(row.span.id, true);
    refresh();
    scrollToSelected();
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const [at, page] = [position(), Math.floor(view.clientHeight / ROW_PX)];
    const row = shown[at];
    /** @type {Record<string, number>} */
    const moves = {
      ArrowDown: 1,
      j: 1,
      ArrowUp: -1,
      k: -1,
      PageDown: page,
      PageUp: -page,
      End: Infinity,
      Home: -Infinity,
    };
    const move = moves[event.key];
    const foldable = row && row.children.length > 0;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (move) select(shown[Math.max(0, Math.min(shown.length - 1, at + move))]);
    else if (event.key === "ArrowRight" && foldable && !isOpen(row)) fold(row, true);
    else if (event.key === "ArrowRight" && foldable) select(shown[at + 1]);
    else if (event.key === "ArrowLeft" && foldable && isOpen(row) && !filter.value) fold(row, false);
    else if (event.key === "ArrowLeft") select(row?.parent);
    else if (event.key === "Enter" && row?.parent && row.span.id === row.span.run_id)
      location.hash = to(`/runs/${row.span.id}`);
    else return;
    event.preventDefault();
  }

  const clock = setInterval(() => view.isConnected && !now().run.ended_at && tick(), 500);
  signal.addEventListener("abort", () => clearInterval(clock));
  const scaleRow = h(
    "div",
    { class: "axis" },
    h("span", {}, "Span"),
    ticks,
    h("span", { class: "number" }, "Time"),
    h("span", { class: "number" }, "Cost"),
  );
  return {
    element: h("div", { class: "timeline" }, h("div", { class: "toolbar" }, filter, total), scaleRow, view),
    refresh,
    onshow,
  };
}
