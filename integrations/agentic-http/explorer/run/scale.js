// The timeline's axis. A wait of three days would leave a call of two seconds no width, so each
// stretch with no call in flight is drawn no longer than a share of those with one.

const WORK = new Set(["llm", "tool", "context"]);
const IDLE_SHARE = 0.25;
const LEAST_IDLE_MS = 1000;

/** @param {Row[]} rows @param {number} now */
export function scale(rows, now) {
  const from = rows.reduce((least, row) => Math.min(least, row.start), Infinity);
  const until = rows.reduce((most, row) => Math.max(most, row.end ?? now), from + 1);
  const calls = rows.filter((row) => WORK.has(row.span.kind)).sort((a, b) => a.start - b.start);

  /** @type {[number, number][]} */
  const idle = [];
  let reached = from;
  for (const { start, end } of [...calls, { start: until, end: until }]) {
    if (start > reached) idle.push([reached, start]);
    reached = Math.max(reached, end ?? now);
  }
  const busy = idle.reduce((left, [start, end]) => left - (end - start), until - from);
  const longest = Math.max(busy * IDLE_SHARE, LEAST_IDLE_MS);
  const cuts = idle.filter(([start, end]) => end - start > 2 * longest);

  /** @param {number} time */
  const length = (time) =>
    cuts.reduce(
      (left, [start, end]) =>
        left - Math.min(1, Math.max(0, (time - start) / (end - start))) * (end - start - longest),
      time - from,
    );
  /** How far across a time is, from 0 to 1. @param {number} time */
  const place = (time) => length(time) / length(until);
  /** How long after the start a place is. @param {number} share */
  function offset(share) {
    let [low, high] = [from, until];
    while (high - low > 0.1) {
      const middle = (low + high) / 2;
      [low, high] = place(middle) < share ? [middle, high] : [low, middle];
    }
    return high - from;
  }
  return { place, offset, cuts, now };
}
