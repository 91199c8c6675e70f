// Each day's spend against the day cap, and what it went on.

import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { day, money, number, sum } from "../lib/format.js";
import { poll } from "../lib/poll.js";
import { alarm, card, choices, empty, facts, heading, table } from "../parts/basics.js";

/** The least round step of which six reach a value. @param {number} value */
function stepFor(value) {
  const unit = 10 ** Math.floor(Math.log10(value / 6));
  return unit * ([1, 2, 2.5, 5].find((it) => 6 * it * unit >= value) ?? 10);
}

/** @param {Spend} spend */
function chart({ days, day_cap_cents: cap }) {
  const most = 1.05 * Math.max(cap ?? 0, ...days.map((it) => it.spent_cents + it.reserved_cents)) || 1;
  const step = stepFor(most);
  const steps = Math.ceil(most / step);
  /** @param {number} cents */
  const height = (cents) => `${(100 * cents) / (steps * step)}%`;
  /** @param {DaySpend} it @param {number} at */
  function bar({ day: date, spent_cents: spent, reserved_cents: reserved }, at) {
    const text = `${day(date)}: ${money(spent)}${reserved > 0 ? `, and ${money(reserved)} reserved` : ""}`;
    const attributes = {
      class: "day",
      role: "img",
      "aria-label": text,
      "data-item": true,
      "data-key": date,
      tabindex: at === days.length - 1 ? 0 : -1,
    };
    return h(
      "div",
      attributes,
      h("span", { class: "tip" }, text),
      reserved > 0 && h("i", { class: "reserved", style: { height: height(reserved) } }),
      spent > 0 &&
        h("i", {
          class: cap !== null && spent >= 0.9 * cap ? "near" : null,
          style: { height: height(spent) },
        }),
      (days.length - 1 - at) % Math.ceil(days.length / 8) === 0 && h("span", { class: "date" }, day(date)),
    );
  }
  return h(
    "div",
    { class: "chart" },
    [...Array(steps + 1).keys()].map((it) =>
      h("div", { class: "rule", style: { bottom: height(it * step) } }, h("span", {}, money(it * step))),
    ),
    cap !== null &&
      h("div", { class: "rule cap", style: { bottom: height(cap) } }, h("span", {}, `Day cap ${money(cap)}`)),
    days.map(bar),
  );
}

/** @param {string} by @param {UsageLine[]} lines */
function breakdown(by, lines) {
  const rows = lines
    .toSorted((a, b) => b.cost_cents - a.cost_cents)
    .map((it) => [
      it.key ?? h("span", { class: "quiet" }, `No ${by}`),
      number(it.input_tokens),
      number(it.output_tokens),
      money(it.cost_cents),
    ]);
  return card(
    `By ${by}`,
    rows.length > 0
      ? table(["Name", ">Tokens in", ">Tokens out", ">Cost"], rows)
      : empty("spend", "Nothing was spent"),
  );
}

/** @param {Visit} visit */
export function spendPage({ root, query, signal }) {
  const [trouble, body] = [alarm(), h("div", { class: "stack loose" })];
  fill(
    root,
    heading(
      "Spend",
      choices("/spend", query, "days", [
        ["7", "7 days"],
        ["", "30 days"],
        ["90", "90 days"],
      ]),
    ),
    trouble.element,
    body,
  );
  poll(
    signal,
    15_000,
    async () => {
      /** @type {Spend} */
      const spend = await get("/spend", { days: query.get("days") }, signal);
      const { days, day_cap_cents: cap } = spend;
      const breakdowns = await Promise.all(
        ["definition", "model"].map(async (by) => {
          /** @type {List<UsageLine>} */
          const { items } = await get("/usage", { by, from: days[0]?.day, to: days.at(-1)?.day }, signal);
          return breakdown(by, items);
        }),
      );
      const { spent_cents: today = 0, reserved_cents: reserved = 0 } = days.at(-1) ?? {};
      fill(
        body,
        facts(
          {
            "Spent today": money(today),
            "Reserved by calls in flight": money(reserved),
            "Left under the day cap": cap === null ? "No cap" : money(Math.max(0, cap - today - reserved)),
            [`Spent in ${days.length} days`]: money(sum(days, (it) => it.spent_cents)),
          },
          "tiles",
        ),
        card("Each day, in UTC", chart(spend)),
        h("div", { class: "halves" }, breakdowns),
      );
    },
    trouble.report,
  );
}
