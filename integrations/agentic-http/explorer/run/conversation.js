// What an agent and its model have said. A workflow shows that of any agent below it.

import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { escapeUnseen } from "../lib/reveal.js";
import { alarm, code, empty } from "../parts/basics.js";
import { icon } from "../parts/icons.js";
import { jsonOrText } from "../parts/json.js";
import { pathOf } from "./rows.js";

/** @param {string} symbol @param {Child} title @param {Child[]} body */
const entry = (symbol, title, ...body) =>
  h("li", { "data-kind": symbol }, icon(symbol), h("div", { class: "stack" }, h("b", {}, title), body));

/** @param {string} text */
const speech = (text) => (text.startsWith("{") ? jsonOrText(text) : h("p", { class: "prose" }, text));

/** @param {Message} message */
function draw({ user, model, results = [] }) {
  if (user !== undefined) return entry("person", "Input", speech(user));
  if (!model)
    return results.map((it) =>
      entry(
        it.failed ? "failed" : "tool",
        [code(it.name), it.failed ? " failed" : " answered"],
        jsonOrText(it.content),
      ),
    );
  return entry(
    "llm",
    "Model",
    model.text && speech(model.text),
    model.cut && h("p", { class: "quiet" }, "It reached its limit of tokens here."),
    model.calls?.map((it) => [h("p", { class: "quiet" }, "Calls ", code(it.name)), jsonOrText(it.arguments)]),
  );
}

/** @param {() => Reading} now @param {AbortSignal} signal */
export function conversation(now, signal) {
  const [trouble, messages] = [alarm(), h("ol", { class: "messages" })];
  const agents = h("select", { "aria-label": "Agent", onchange: refresh });
  const none = empty(
    "agent",
    "No model has spoken",
    "When an agent of this run takes a turn, it shows here.",
  );
  /** The agent whose conversation is shown or on its way, and how far it had come. */
  let loaded = "";

  async function refresh() {
    const { rows, tree } = now();
    const listed = new Set([...agents.options].map((it) => it.value));
    for (const id of new Set(tree.spans.filter((it) => it.kind === "llm").map((it) => it.run_id))) {
      if (!listed.has(id)) agents.add(new Option(escapeUnseen(pathOf(rows.get(id)).join("/")), id));
    }
    [agents.hidden, none.hidden] = [now().run.kind === "agent" || !agents.value, Boolean(agents.value)];
    const wanted = `${agents.value} ${rows.get(agents.value)?.children.map((it) => it.state)}`;
    if (!agents.value || loaded === wanted) return;
    loaded = wanted;
    try {
      /** @type {List<Message>} */
      const { items } = await get(`/runs/${agents.value}/conversation`, {}, signal);
      if (loaded === wanted) fill(messages, items.map(draw));
      trouble.report(null);
    } catch (error) {
      loaded = "";
      trouble.report(error);
    }
  }
  return {
    element: h("div", { class: "pane padded", tabindex: 0 }, agents, trouble.element, none, messages),
    refresh,
  };
}
