// One item of the inbox, with exactly what is being asked.

import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { isMapping } from "../lib/exact.js";
import { spoken, who } from "../lib/format.js";
import { poll } from "../lib/poll.js";
import { alarm, code, facts, notice, runLink, time } from "../parts/basics.js";
import { json } from "../parts/json.js";
import { approvalForm, resolutionForm } from "./decide.js";

/** @param {InboxItem} item */
export function titleOf({ kind, action, tool, definition_name }) {
  return {
    node: action ?? "",
    call: `Call ${tool}`,
    admission: `Start ${definition_name}`,
    unknown_effect: `Did ${tool} take effect?`,
  }[kind];
}

/** @param {NonNullable<InboxItem["closed"]>} closed */
function outcome({ verdict, by, comment, at }) {
  const [word = "", given] = typeof verdict === "string" ? [verdict] : (Object.entries(verdict)[0] ?? []);
  const said = {
    edited: "Approved with an edit",
    done: "Resolved as done",
    retry: "Resolved to be retried",
    failed: "Resolved as failed",
  }[word];
  const state = ["approved", "edited", "done", "retry"].includes(word) ? "succeeded" : "cancelled";
  return [
    notice(
      state,
      h("b", {}, said ?? spoken(word)),
      by && ` by ${who(by)}`,
      ", ",
      time(at),
      comment && [": ", comment],
    ),
    word === "done" && [h("h3", {}, "Result"), json(given)],
  ];
}

/** @param {string} id @param {AbortSignal} signal */
export function itemView(id, signal) {
  const [trouble, about, exact, decision] = [
    alarm(),
    h("div", { class: "stack" }),
    h("div", { class: "stack" }),
    h("div", { class: "stack", tabindex: -1 }),
  ];

  /** @param {InboxItem} item @param {Mapping} [edit] */
  function showArguments(item, edit) {
    const asked = item.tool ? item.arguments : item.input;
    const shown = json(edit && isMapping(asked) ? { ...asked, ...edit } : asked);
    const warning =
      shown.querySelector(".unseen") &&
      notice("partial", "This holds invisible characters. Each is marked, as its escape.");
    fill(exact, h("h3", {}, item.tool ? "Arguments" : "Input", edit && ", as edited"), warning, shown);
  }

  /** @param {InboxItem} item */
  function show(item) {
    const { approvers, closed } = item;
    fill(
      about,
      h("h2", {}, titleOf(item)),
      item.summary && h("p", { class: "prose" }, item.summary),
      item.cause && notice("partial", "The call never settled, and is not safe to repeat: ", item.cause),
      facts(
        {
          Run: [
            item.definition_name,
            " ",
            runLink(item.run_id),
            item.root_run_id !== item.run_id && [" under ", runLink(item.root_run_id)],
          ],
          Node: item.node && code(item.node),
          "Held by the rule": item.rule && code(item.rule),
          Key: item.idempotency_key && code(item.idempotency_key),
          Asked: time(item.created_at),
          Expires: !closed && time(item.expires_at),
          "Also needs": approvers?.scopes.join(", "),
          "Not for": approvers?.except && who(approvers.except),
        },
        "strip",
      ),
    );
    if (closed) {
      const hadFocus = decision.contains(document.activeElement);
      showArguments(
        item,
        typeof closed.verdict === "object" && "edited" in closed.verdict ? closed.verdict.edited : undefined,
      );
      fill(decision, outcome(closed));
      if (hadFocus) decision.focus();
    } else if (!decision.hasChildNodes()) {
      showArguments(item);
      fill(
        decision,
        item.kind === "unknown_effect"
          ? resolutionForm(item)
          : approvalForm(item, (edit) => showArguments(item, edit)),
      );
    }
  }

  const reread = poll(
    signal,
    3000,
    async () => {
      /** @type {InboxItem} */
      const item = await get(`/approvals/${id}`, {}, signal);
      show(item);
      return !item.closed;
    },
    trouble.report,
  );
  addEventListener("changed", reread, { signal });
  return h(
    "section",
    { class: "card item", "aria-label": "Item", tabindex: -1, "data-first": true },
    trouble.element,
    about,
    exact,
    decision,
  );
}
