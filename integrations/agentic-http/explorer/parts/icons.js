// Line icons, on a grid of 16.

import { svg } from "../lib/dom.js";

const RING = "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2Z";
const FLOW = "M2.5 2.5h4v4h-4ZM9.5 9.5h4v4h-4ZM4.5 6.5v3a2 2 0 0 0 2 2h3";
const SPARK = "M8 2c.5 3.5 2.5 5.5 6 6-3.5.5-5.5 2.5-6 6-.5-3.5-2.5-5.5-6-6 3.5-.5 5.5-2.5 6-6Z";
const CLOCK = `${RING}M8 5v3l2 1.5`;
const PAGE = "M4 2h5l3.5 3.5V14H4ZM9 2v3.5h3.5M6.5 9h3.5M6.5 11.5h3.5";

const PATHS = {
  succeeded: `${RING}M5.5 8.2l1.8 1.8 3.2-3.7`,
  failed: `${RING}M6 6l4 4M10 6l-4 4`,
  running: "M8 2a6 6 0 1 1-6 6",
  waiting: `${RING}M6.6 6v4M9.4 6v4`,
  cancelled: `${RING}M3.8 12.2l8.4-8.4`,
  partial: `${RING}M8 5v3.5M8 11v.01`,
  pending: RING,
  skipped: "M5 8h6",
  clock: CLOCK,
  workflow: FLOW,
  agent: SPARK,
  page: PAGE,
  tool: "M9 2 3.5 9H8l-1 5 5.5-7H8Z",
  branch: "M8 1.8 14.2 8 8 14.2 1.8 8Z",
  parallel: "M2.5 4h11M2.5 8h11M2.5 12h11",
  person: "M8 2.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5ZM3 13.5c.5-2.5 2.5-3.5 5-3.5s4.5 1 5 3.5",
  end: "M4 14V2.5h8.5L10.5 6l2 3.5H4",
  runs: "M2.5 4h6M5 8h8.5M8.5 12h3",
  inbox: "M2 9l2-6h8l2 6v4H2ZM2 9h3.5l1 1.5h3l1-1.5H14",
  spend: "M3.5 13.5V9M8 13.5v-11M12.5 13.5V6",
  chevron: "M6 4l4 4-4 4",
  theme: `${RING}M8 2v12M8 5.5h5M8 8h6M8 10.5h5`,
  keys: "M1.5 4h13v8h-13ZM5.5 9.5h5M4.5 6.8h.01M8 6.8h.01M11.5 6.8h.01",
  leave: "M6.5 2.5H3v11h3.5M7 8h7M11.5 5.5 14 8l-2.5 2.5",
  rerun: "M13 8a5 5 0 1 1-1.7-3.8L13 5.7M13 2.5v3.2H9.8",
};

/** @type {Record<string, keyof typeof PATHS>} */
const ALIASES = {
  queued: "pending",
  stopped: "cancelled",
  timed_out: "clock",
  active: "succeeded",
  draft: "pending",
  disabled: "cancelled",
  run: "workflow",
  subworkflow: "workflow",
  llm: "agent",
  context: "page",
  skill: "page",
  wait: "clock",
  approval: "person",
};

/** The icon of a state, a kind or a command. @param {string} name */
export function icon(name) {
  const d = PATHS[ALIASES[name] ?? /** @type {keyof typeof PATHS} */ (name)];
  return svg(
    "svg",
    { class: `icon icon-${name}`, viewBox: "0 0 16 16", "aria-hidden": true },
    svg("path", { d }),
  );
}
