// Requests. The token lives in this tab's session storage, and leaves it only as a header.

import { search } from "./dom.js";
import { parse } from "./exact.js";

const KEY = "agentic.token";
let prefix = "";

export const token = {
  get: () => sessionStorage.getItem(KEY),
  /** @param {string} secret */
  set: (secret) => sessionStorage.setItem(KEY, secret),
  forget: () => sessionStorage.removeItem(KEY),
};

/** An answer that is not a success. */
export class Refusal extends Error {
  /** @param {number} status @param {Problem} problem */
  constructor(status, problem) {
    super(problem.detail);
    this.status = status;
    this.problem = problem;
  }
}

/** Whether asking again cannot help. @param {unknown} error */
export const isFinal = (error) => error instanceof Refusal && error.status < 500 && error.status !== 429;

/** @param {string} path @param {RequestInit} init @param {Record<string, string>} [headers] */
export async function request(path, init, headers = {}) {
  const secret = token.get();
  if (secret) headers.Authorization = `Bearer ${secret}`;
  let response;
  try {
    prefix ||= (await (await fetch("settings.json")).json()).api;
    response = await fetch(prefix + path, { ...init, headers });
  } catch (cause) {
    throw new Error("The server cannot be reached.", { cause });
  }
  if (response.ok) return response;
  if (response.status === 401) dispatchEvent(new Event("unauthenticated"));
  const foreign = { code: `http_${response.status}`, detail: `The server answered ${response.status}.` };
  throw new Refusal(response.status, { ...foreign, ...(await response.json().catch(() => null)) });
}

/** @template T @param {string} path @param {import("./dom.js").Query} query @param {AbortSignal} [signal] @returns {Promise<T>} */
export async function get(path, query, signal) {
  const response = await request(path + search(query), { signal });
  return /** @type {T} */ (parse(await response.text()));
}

/** @template T @param {string} path @param {unknown} body @param {Record<string, string>} [headers] @returns {Promise<T>} */
export async function post(path, body, headers) {
  const init = { method: "POST", body: JSON.stringify(body) };
  const response = await request(path, init, { "Content-Type": "application/json", ...headers });
  return /** @type {T} */ (parse(await response.text()));
}

/** Every page of a list. @template T @param {string} path @param {import("./dom.js").Query} query @param {AbortSignal} signal */
export async function all(path, query, signal) {
  /** @type {List<T>} */
  let page = await get(path, query, signal);
  const { items } = page;
  while (page.next) {
    page = await get(path, { ...query, cursor: page.next }, signal);
    items.push(...page.items);
  }
  return items;
}
