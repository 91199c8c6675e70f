// One definition: the mistakes in its draft, its graph and its configuration.

import { graph } from "../graph/draw.js";
import { all, get } from "../lib/api.js";
import { fill, h, to } from "../lib/dom.js";
import { count, spoken } from "../lib/format.js";
import { poll } from "../lib/poll.js";
import { alarm, badge, card, empty, facts, heading, mark, time, worded } from "../parts/basics.js";
import { json } from "../parts/json.js";
import { tabs } from "../parts/tabs.js";

/** @param {Diagnostic} it */
const mistake = (it) =>
  h(
    "li",
    {},
    mark("failed"),
    h(
      "span",
      {},
      worded(it.message),
      it.help && [h("br"), h("b", {}, worded(it.help))],
      h("br"),
      h("code", { class: "quiet" }, it.path, it.path && " · ", it.code),
    ),
  );

/** @param {unknown} config */
const source = (config) => ({ element: h("div", { class: "pane padded", tabindex: 0 }, json(config)) });

/** @param {Visit} visit */
export function definitionPage({ root, id, query, signal }) {
  const trouble = alarm();
  fill(root, trouble.element);
  poll(
    signal,
    3000,
    async () => {
      /** @type {Definition} */
      const it = await get(`/definitions/${id}`, {}, signal);
      const { published, diagnostics = [] } = it;
      // A draft with mistakes may have any shape at all.
      const top = (published?.config ?? (diagnostics.length === 0 ? it.draft_config : {})).root;
      /** @type {Definition[]} */
      const others = top ? await all("/definitions", {}, signal) : [];
      const chosen = h(
        "div",
        { class: "card details" },
        empty("workflow", "Choose a node", "Its definition shows here."),
      );
      const drawn =
        top &&
        graph(top, new Map(others.map((other) => [other.id, other.name])), (node) =>
          fill(chosen, h("h2", {}, node.id), json(node)),
        );
      const panes = tabs(
        {
          ...(drawn && { Graph: { element: h("div", { class: "pane" }, drawn.element), onshow: drawn.aim } }),
          ...(published && { Published: source(published.config) }),
          ...((!published || it.has_unpublished_changes) && { Draft: source(it.draft_config) }),
        },
        query,
      );
      const runs =
        it.kind !== "skill" &&
        h(
          "a",
          { class: "button", href: to("/runs", { definition: it.name, children: "on" }) },
          "See its runs",
        );
      const mistakes =
        diagnostics.length > 0 &&
        card(
          `${count(diagnostics.length, "error")} in the draft`,
          h("ul", { class: "reasons" }, diagnostics.map(mistake)),
        );
      fill(
        root,
        heading(
          it.name,
          badge(it.state),
          h("code", { class: "quiet id" }, it.id),
          h("div", { class: "commands" }, runs),
        ),
        facts(
          {
            Kind: spoken(it.kind),
            Published: published ? time(published.at) : "Never",
            Changed: time(it.updated_at),
          },
          "strip",
        ),
        h(
          "div",
          { class: "run" },
          panes.element,
          (mistakes || drawn) && h("aside", {}, mistakes, drawn && chosen),
        ),
      );
      return false;
    },
    trouble.report,
  );
}
