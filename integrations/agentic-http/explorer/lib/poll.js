// Keeping a page fresh, at a pace that the server can bear.

import { isFinal } from "./api.js";

/** @param {number} ms @returns {Promise<void>} */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Returns once somebody can see the tab. */
export async function visible() {
  while (document.hidden)
    await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
}

/**
 * Reads now, and then every so often, until `read` answers false or is refused for good. The function
 * that it answers asks for a read sooner. Reads never overlap, and take at most a quarter of the time.
 * @param {AbortSignal} signal @param {number} everyMs @param {() => Promise<boolean | void>} read
 * @param {(error: unknown) => void} report Hears of each failure, and of each success as null.
 */
export function poll(signal, everyMs, read, report) {
  let news = Promise.withResolvers();
  void (async () => {
    for (let again = true; again && !signal.aborted; await visible()) {
      const began = performance.now();
      news = Promise.withResolvers();
      try {
        again = (await read()) !== false;
        report(null);
      } catch (error) {
        if (!signal.aborted) report(error);
        again = !isFinal(error);
      }
      const rest = Math.min(10_000, Math.max(150, 3 * (performance.now() - began)));
      await Promise.all([sleep(rest), Promise.race([news.promise, sleep(everyMs)])]);
    }
  })();
  return () => news.resolve(null);
}
