// Keeps a run's reading current. Events say when to read the tree again, and only text is taken from
// them, so nothing drifts after a lost stream, and the quiet children of a wide tree show too.

import { get } from "../lib/api.js";
import { poll } from "../lib/poll.js";
import { listen } from "../lib/stream.js";
import { arrange } from "./rows.js";

/** How much of the end of a turn's text is kept while it is being written. */
const TAIL = 2000;

/**
 * @param {string} id @param {AbortSignal} signal @param {(error: unknown) => void} report
 * @param {(reading: Reading) => void} show @param {(texts: Map<string, string>) => void} showTexts By span.
 */
export function follow(id, signal, report, show, showTexts) {
  const ended = new AbortController();
  /** @type {Map<string, string>} */
  const texts = new Map();
  let [listening, frame] = [false, 0];

  const reread = poll(
    signal,
    3000,
    async () => {
      // The run comes first, so that the tree of one that has ended is whole.
      /** @type {Run} */
      const run = await get(`/runs/${id}`, {}, signal);
      /** @type {Tree} */
      const tree = await get(`/runs/${id}/spans`, { payloads: false }, signal);
      const rows = arrange(tree);
      show({ run, tree, rows });
      for (const span of texts.keys()) if (rows.get(span)?.end) texts.delete(span);
      showTexts(texts);
      if (run.ended_at) ended.abort();
      else if (!listening)
        void listen(id, AbortSignal.any([signal, ended.signal]), hear, () => texts.clear());
      listening = true;
      return !run.ended_at || tree.runs.some((it) => !it.ended_at);
    },
    report,
  );

  /** @param {LiveEvent} event */
  function hear({ type, span_id = "", text }) {
    if (type.startsWith("approval.")) dispatchEvent(new Event("changed"));
    if (type !== "text.delta") return reread();
    texts.set(span_id, ((texts.get(span_id) ?? "") + text).slice(-TAIL));
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => showTexts(texts));
  }
  addEventListener("changed", reread, { signal });
}
