// What a live tree is doing now: why it waits, and what its models are writing.

import { h, to } from "../lib/dom.js";
import { count, money } from "../lib/format.js";
import { card, code, mark, time } from "../parts/basics.js";
import { pathOf } from "./rows.js";

/** How many of one kind are spelt out, since a fan-out has hundreds. */
const ALIKE = 3;

/** @param {Reason} it @returns {Child} */
function predicate(it) {
  switch (it.kind) {
    case "worker":
      return ["is ready, but no worker is free. It fell due ", time(it.since), "."];
    case "lane":
      return `is queued: the ${it.lane} lane is at its limit of ${count(it.limit, "run")}.`;
    case "stalled":
      return ["is stalled: no worker has ", it.missing, ". That began ", time(it.since), "."];
    case "lease_expired":
      return ["lost its worker ", time(it.since), ", and no other has taken over."];
    case "rate_limit":
      return ["waits its turn under the rate limit of ", code(it.callee), "."];
    case "step":
      return "is with a worker.";
    case "call":
      return ["is calling ", code(it.callee), it.attempt > 1 && `, in attempt ${it.attempt}`, "."];
    case "retry":
      return [
        "tries ",
        code(it.callee),
        " again ",
        time(it.at),
        ", after ",
        code(it.last_error.code),
        " ",
        it.last_error.message,
      ];
    case "approval":
      return ["needs an approval, which expires ", time(it.expires_at), "."];
    case "unknown_effect":
      return "needs a person to find out what its call did.";
    case "event":
      return [
        "waits for ",
        code(it.event_type),
        " with ",
        code(JSON.stringify(it.match)),
        ", and times out ",
        time(it.expires_at),
        ".",
      ];
    case "delay":
      return ["sleeps, and wakes ", time(it.until), "."];
    case "children":
      return `waits for ${count(it.live, "child run")}.`;
    case "budget":
      return `waits for ${money(it.amount_cents)} that other calls have reserved.`;
  }
}

/** @param {Reading} reading */
export function reasons({ tree, rows }) {
  /** @param {Reason} reason */
  function line(reason) {
    const path = [...pathOf(rows.get(reason.run_id)), ...(reason.node ? [reason.node] : [])].join("/");
    const moving = reason.kind === "call" || reason.kind === "step" || reason.kind === "children";
    return h(
      "li",
      {},
      mark(moving ? "running" : "waiting"),
      h("span", {}, path ? code(path) : "The run", " ", predicate(reason)),
      "id" in reason && h("a", { class: "button primary", href: to(`/inbox/${reason.id}`) }, "Review"),
    );
  }
  // That a run waits for its children says little beside what they wait for.
  const all = tree.explanation.reasons;
  const telling = all.filter((it) => it.kind !== "children");
  const lines = [...Map.groupBy(telling.length > 0 ? telling : all, (it) => it.kind).values()].map(
    (alike) => [
      alike.slice(0, ALIKE).map(line),
      alike.length > ALIKE &&
        h("li", { class: "quiet more" }, `And ${alike.length - ALIKE} more like these.`),
    ],
  );
  return lines.length > 0 && card("Why it waits", h("ul", { class: "reasons" }, lines));
}

/** @param {Reading} reading @param {Map<string, string>} texts */
export function writing({ rows }, texts) {
  const turns = [...texts]
    .slice(0, ALIKE)
    .map(([span, text]) =>
      h(
        "div",
        { class: "writing" },
        h("code", { class: "quiet" }, pathOf(rows.get(span)).join("/")),
        h("div", {}, h("p", { class: "prose" }, text)),
      ),
    );
  return turns.length > 0 && card("Writing now", turns);
}
