// One run, and everything below it.

import { graph } from "../graph/draw.js";
import { get } from "../lib/api.js";
import { fill, h, remember } from "../lib/dom.js";
import { alarm } from "../parts/basics.js";
import { tabs } from "../parts/tabs.js";
import { reasons, writing } from "../run/activity.js";
import { conversation } from "../run/conversation.js";
import { costs } from "../run/costs.js";
import { details } from "../run/details.js";
import { follow } from "../run/follow.js";
import { header } from "../run/header.js";
import { rowsOfNode } from "../run/rows.js";
import { timeline } from "../run/timeline.js";

/** @param {Visit} visit */
export function runPage({ root, id, query, signal }) {
  const [trouble, head, body, why, said] = [
    alarm(),
    h("div", { class: "stack" }),
    h("div", { class: "run" }),
    h("div"),
    h("div"),
  ];
  fill(root, trouble.element, head, body);
  /** @type {Reading} */
  let reading;
  /** @type {ReturnType<typeof tabs> | undefined} */
  let panes;
  const now = () => reading;
  const side = details(now, signal, showSpan);

  /** @param {string} span */
  function showSpan(span) {
    remember(query, "span", span);
    side.show(span);
  }

  /** It is asked for only when wanted, since it needs a scope of its own. */
  function graphPane() {
    const refused = alarm();
    const element = h("div", { class: "pane" }, refused.element);
    /** @type {Promise<ReturnType<typeof graph> | void> | undefined} */
    let drawing;
    /** @param {Frozen} frozen */
    function draw({ definition, children }) {
      const drawn = graph(
        definition.body.workflow?.config.root,
        new Map(children.map((it) => [it.definition_id, it.name])),
        side.show,
      );
      fill(element, drawn.element);
      return drawn;
    }
    /** @param {unknown} error */
    function fail(error) {
      refused.report(error);
      drawing = undefined;
    }
    async function refresh() {
      drawing ??= get(`/runs/${id}/definition`, {}, signal).then(draw, fail);
      (await drawing)?.paint(reading.tree.nodes, (node) => rowsOfNode(reading, node));
    }
    return { element, refresh, onshow: () => refresh().then(async () => (await drawing)?.aim()) };
  }

  function build() {
    const selected = () => query.get("span") ?? id;
    panes = tabs(
      {
        Timeline: timeline(now, selected, showSpan, signal),
        ...(reading.run.kind === "workflow" && { Graph: graphPane() }),
        Conversation: conversation(now, signal),
        Costs: costs(now),
      },
      query,
    );
    fill(body, panes.element, h("aside", {}, why, said, side.element));
    side.show(selected());
  }

  follow(
    id,
    signal,
    trouble.report,
    (next) => {
      reading = next;
      fill(head, header(reading));
      if (reading.run.purged) return fill(body);
      if (!panes) build();
      panes?.refresh();
      side.refresh();
      fill(why, reasons(reading));
    },
    (texts) => panes && fill(said, writing(reading, texts)),
  );
}
