// Numbers, times and names, for people.

const WHOLE = new Intl.NumberFormat("en-US");
const DOLLARS = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });
const CENTS = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });
const DAY = new Intl.DateTimeFormat("en-US", { month: "short", day: "numeric", timeZone: "UTC" });

/** @param {number} value */
export const number = (value) => WHOLE.format(value);

/** @param {number} value @param {string} noun */
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

/** @param {number} cents */
export const money = (cents) => (cents >= 100 ? DOLLARS.format(cents / 100) : `${CENTS.format(cents)}¢`);

/** @template T @param {T[]} items @param {(item: T) => number} value */
export const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);

/** @param {number} ms */
export function duration(ms) {
  if (ms < 999.5) return `${Math.max(0, Math.round(ms))}ms`;
  if (ms < 9950) return `${(ms / 1000).toFixed(1)}s`;
  const s = Math.round(ms / 1000);
  const parts = [
    [Math.floor(s / 86400), "d"],
    [Math.floor(s / 3600) % 24, "h"],
    [Math.floor(s / 60) % 60, "m"],
    [s % 60, "s"],
  ];
  const first = parts.findIndex(([amount]) => amount);
  return parts
    .slice(first, first + 2)
    .filter(([amount]) => amount)
    .map((part) => part.join(""))
    .join(" ");
}

/** As in `3m ago` or `in 2d 4h`. @param {string} time */
export function relative(time) {
  const ahead = Date.parse(time) - Date.now();
  if (ahead > 1000) return `in ${duration(ahead)}`;
  return ahead > -60_000 ? "just now" : `${duration(-ahead).split(" ")[0]} ago`;
}

/** @param {string} time */
export const moment = (time) => MOMENT.format(new Date(time));

/** @param {string} date */
export const day = (date) => DAY.format(new Date(date));

/** The end of an id, since its start is only the time. @param {string} id */
export const shortId = (id) => id.slice(-8);

/** @param {Identity} identity */
export const who = ({ kind, id }) => `${kind} ${id.replace(/[0-9a-f]{8}-[0-9a-f-]{27}$/, shortId)}`;

/** `timed_out` as `Timed out`. @param {string} word */
export const spoken = (word) => word.charAt(0).toUpperCase() + word.slice(1).replaceAll("_", " ");

/** @param {Tokens} usage */
export const inputTokens = (usage) =>
  usage.input_tokens + usage.cached_input_tokens + usage.cache_write_tokens;
