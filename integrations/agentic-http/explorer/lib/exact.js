// JSON whose numbers keep their digits. A double would turn 9007199254740993 into another account's number.

/** A number that JavaScript would spell differently. It still counts as one in arithmetic. */
export class Exact {
  /** @param {string} source */
  constructor(source) {
    this.source = source;
  }
  valueOf() {
    return Number(this.source);
  }
  toJSON() {
    return JSON.rawJSON(this.source);
  }
}

/** @param {string} text @param {(source: string) => void} [check] @returns {unknown} */
export function parse(text, check) {
  return JSON.parse(text, (_key, value, { source }) => {
    if (typeof value !== "number" || source === undefined) return value;
    check?.(source);
    return source === String(value) ? value : new Exact(source);
  });
}

/** What a person typed. It refuses a whole number that the server would round. @param {string} text */
export function parseTyped(text) {
  return parse(text, (source) => {
    if (/^-?\d+$/.test(source) && (BigInt(source) >= 2n ** 64n || BigInt(source) < -(2n ** 63n))) {
      throw new RangeError(`${source} does not fit in 64 bits, and would be rounded. Write it as a string.`);
    }
  });
}

/** @param {unknown} value @returns {value is Mapping} */
export const isMapping = (value) =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Exact);
