// What waits for a person: the list, and one item beside it.

import { itemView, titleOf } from "../inbox/item.js";
import { get } from "../lib/api.js";
import { fill, h, to } from "../lib/dom.js";
import { shortId } from "../lib/format.js";
import { poll } from "../lib/poll.js";
import { alarm, empty, heading, mark, pager, time } from "../parts/basics.js";

/** @param {Visit} visit */
export function inboxPage({ root, id, query, signal }) {
  const [trouble, list, pages] = [
    alarm(),
    h("nav", { class: "card items", "aria-label": "Items" }),
    h("div"),
  ];
  const cursor = query.get("cursor");
  const prompt = h("div", { class: "card" });
  fill(
    root,
    heading("Inbox"),
    trouble.element,
    h("div", { class: "inbox" }, h("div", {}, list, pages), id ? itemView(id, signal) : prompt),
  );

  /** @param {InboxItem} item */
  const link = (item) =>
    h(
      "a",
      { href: to(`/inbox/${item.id}`, { cursor }), "data-item": true, "aria-current": item.id === id },
      mark(item.kind === "unknown_effect" ? "partial" : "waiting"),
      h("b", {}, titleOf(item)),
      time(item.created_at),
      h(
        "span",
        { class: "quiet" },
        item.definition_name,
        item.node && ` / ${item.node}`,
        ` · ${shortId(item.run_id)}`,
      ),
    );

  let first = true;
  const reread = poll(
    signal,
    3000,
    async () => {
      /** @type {List<InboxItem>} */
      const { items, next } = await get("/approvals", { cursor, limit: 50 }, signal);
      fill(
        list,
        items.length > 0
          ? items.map(link)
          : empty(
              "inbox",
              "Nothing waits for you",
              "Approvals, and calls whose effect is unknown, appear here.",
            ),
      );
      fill(pages, pager("/inbox", query, next));
      fill(
        prompt,
        items.length > 0 &&
          empty(
            "person",
            "Choose an item",
            "Press ",
            h("kbd", {}, "j"),
            " and then ",
            h("kbd", {}, "Enter"),
            " for the oldest.",
          ),
      );
      if (first) list.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
      first = false;
    },
    trouble.report,
  );
  addEventListener("changed", reread, { signal });
}
