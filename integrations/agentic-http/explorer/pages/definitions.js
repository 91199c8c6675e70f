// The list of definitions, each with how many mistakes its draft has.

import { get } from "../lib/api.js";
import { fill, h, to } from "../lib/dom.js";
import { count, spoken } from "../lib/format.js";
import { poll } from "../lib/poll.js";
import { alarm, badge, choices, code, empty, heading, pager, table, time } from "../parts/basics.js";
import { icon } from "../parts/icons.js";

/** @param {Definition} it */
function cells(it) {
  const mistakes = it.diagnostics?.length ?? 0;
  return [
    h("a", { class: "whole-row", href: to(`/definitions/${it.id}`), "data-item": true }, it.name),
    [icon(it.kind), " ", spoken(it.kind), it.origin === "platform" && " template"],
    [
      badge(it.state),
      it.published &&
        it.has_unpublished_changes &&
        h("span", { class: "quiet" }, " with unpublished changes"),
    ],
    mistakes > 0
      ? h("span", { class: "badge", "data-state": "failed" }, icon("failed"), count(mistakes, "error"))
      : h("span", { class: "quiet" }, it.diagnostics && "Valid"),
    time(it.updated_at),
  ];
}

/** @param {Visit} visit */
export function definitionsPage({ root, query, signal }) {
  const [trouble, list] = [alarm(), h("div")];
  const kinds = choices("/definitions", query, "kind", [
    ["", "All"],
    ["workflow", "Workflows"],
    ["agent", "Agents"],
    ["skill", "Skills"],
  ]);
  fill(root, heading("Definitions"), h("div", { class: "filters" }, kinds), trouble.element, list);
  poll(
    signal,
    30_000,
    async () => {
      /** @type {List<Definition>} */
      const { items, next } = await get(
        "/definitions",
        { kind: query.get("kind"), cursor: query.get("cursor"), diagnostics: true },
        signal,
      );
      const shown =
        items.length > 0
          ? table(["Name", "Kind", "State", "Validation", ">Changed"], items.map(cells))
          : empty("workflow", "No definitions", "Publish a folder's with ", code("agentic apply"), ".");
      fill(list, h("div", { class: "card" }, shown), pager("/definitions", query, next));
    },
    trouble.report,
  );
}
