// A run's live events. `EventSource` cannot send a token, so the stream is read with `fetch`.

import { isFinal, request } from "./api.js";
import { sleep, visible } from "./poll.js";

/**
 * Listens until `signal` aborts, through any break. A hidden tab lets go of its stream, since a
 * browser has only six connections to a server.
 * @param {string} id @param {AbortSignal} signal @param {(event: LiveEvent) => void} hear @param {() => void} broke
 */
export async function listen(id, signal, hear, broke) {
  while (!signal.aborted) {
    const attempt = new AbortController();
    const either = AbortSignal.any([signal, attempt.signal]);
    document.addEventListener("visibilitychange", () => attempt.abort(), { signal: either });
    try {
      const { body } = await request(`/runs/${id}/events`, { signal: either });
      if (body) await read(body, hear);
    } catch (error) {
      if (isFinal(error)) return;
    } finally {
      attempt.abort();
    }
    broke();
    await sleep(2000);
    await visible();
  }
}

/** Each event's data is one line. @param {ReadableStream<Uint8Array>} body @param {(event: LiveEvent) => void} hear */
async function read(body, hear) {
  const [reader, decoder] = [body.getReader(), new TextDecoder()];
  let unread = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unread + decoder.decode(chunk.value, { stream: true })).split("\n");
    unread = lines.pop() ?? "";
    for (const line of lines) if (line.startsWith("data:")) hear(JSON.parse(line.slice(5)));
  }
}
