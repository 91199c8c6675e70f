// The small pieces that every page is made of.

import { Refusal } from "../lib/api.js";
import { fill, h, to } from "../lib/dom.js";
import { duration, moment, relative, shortId, spoken } from "../lib/format.js";
import { icon } from "./icons.js";

/** @param {RunSummary} run @returns {State} */
export const stateOf = (run) => (run.status === "succeeded" && run.partial_reason ? "partial" : run.status);

/** @param {State} state */
export const badge = (state) =>
  h("span", { class: "badge", "data-state": state }, icon(state), spoken(state));

/** A state as an icon alone. @param {State} state */
export const mark = (state) =>
  h("span", { class: "mark", "data-state": state, role: "img", "aria-label": spoken(state) }, icon(state));

/** @param {string} at */
export const time = (at) => h("time", { datetime: at, title: moment(at) }, relative(at));

/** How long a run has taken. That of a live one is kept current by `tick`. @param {RunSummary} run */
export function elapsed({ created_at, started_at, ended_at }) {
  const since = Date.parse(started_at ?? created_at);
  return h(
    "span",
    { "data-since": ended_at ? null : since },
    duration((ended_at ? Date.parse(ended_at) : Date.now()) - since),
  );
}

export function tick() {
  for (const it of document.querySelectorAll("[data-since]"))
    fill(it, duration(Date.now() - Number(it.getAttribute("data-since"))));
}

/** @param {Child[]} text */
export const code = (...text) => h("code", {}, text);

/** The server writes a name between backticks. @param {string} message */
export const worded = (message) => message.split(/`([^`]+)`/).map((it, at) => (at % 2 ? code(it) : it));

/** @param {string} id */
export const runLink = (id) => h("a", { href: to(`/runs/${id}`) }, code(shortId(id)));

/** @param {Record<string, string>} labels */
export const chips = (labels) =>
  Object.entries(labels).map(([key, value]) =>
    h("a", { class: "chip", href: to("/runs", { label: `${key}=${value}` }) }, `${key}=${value}`),
  );

/** Names and values, less those with no value. @param {Record<string, Child>} pairs @param {string} [look] */
export function facts(pairs, look = "facts") {
  const shown = Object.entries(pairs).filter(([, value]) => value);
  return h(
    "dl",
    { class: look },
    shown.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))),
  );
}

/** A heading that starts with `>` is that of a column of numbers. @param {string[]} headings @param {Child[][]} rows */
export function table(headings, rows) {
  const look = headings.map((it) => (it.startsWith(">") ? "number" : null));
  const head = h(
    "tr",
    {},
    headings.map((it, at) => h("th", { class: look[at] }, it.replace(">", ""))),
  );
  const body = rows.map((cells) =>
    h(
      "tr",
      {},
      cells.map((it, at) => h("td", { class: look[at] }, it)),
    ),
  );
  return h("table", {}, h("thead", {}, head), h("tbody", {}, body));
}

/** @param {string} title @param {Child[]} body */
export const card = (title, ...body) =>
  h("section", { class: "card", "aria-label": title }, h("h2", {}, title), body);

/** @param {string} symbol @param {string} title @param {Child[]} advice */
export const empty = (symbol, title, ...advice) =>
  h("div", { class: "empty" }, icon(symbol), h("strong", {}, title), h("p", {}, advice));

/** @param {State} state @param {Child[]} text */
export const notice = (state, ...text) =>
  h("div", { class: "notice", "data-state": state }, icon(state), h("div", {}, text));

/** @param {RunError} error */
export const failure = (error) =>
  notice("failed", code(error.code), error.node && [" at ", code(error.node)], ": ", worded(error.message));

/** A place for what went wrong. Reporting null clears it. */
export function alarm() {
  const element = h("div", { role: "alert" });
  /** @param {unknown} error */
  const report = (error) => {
    const message = error instanceof Error ? error.message : String(error);
    fill(
      element,
      error !== null &&
        notice("failed", error instanceof Refusal && [code(error.problem.code), ": "], worded(message)),
    );
  };
  return { element, report };
}

/** A page's heading, which also names the tab. @param {string} title @param {Child[]} beside */
export function heading(title, ...beside) {
  document.title = `${title} · Agentic`;
  return h("header", { class: "heading" }, h("h1", {}, title), beside);
}

/** Links that each set one key of a page's query. @param {string} path @param {URLSearchParams} query @param {string} key @param {[string, string][]} options */
export function choices(path, query, key, options) {
  const link = (/** @type {[string, string]} */ [value, name]) => {
    const href = to(path, { ...Object.fromEntries(query), cursor: null, [key]: value });
    return h(
      "a",
      { href, "data-key": `${key}=${value}`, "aria-current": (query.get(key) ?? "") === value },
      name,
    );
  };
  return h("nav", { class: "choices", "aria-label": spoken(key) }, options.map(link));
}

/** Links to a list's first page and to its next. @param {string} path @param {URLSearchParams} query @param {string | null} next */
export function pager(path, query, next) {
  /** @param {string} name @param {string | null} cursor */
  const link = (name, cursor) =>
    h("a", { class: "button", href: to(path, { ...Object.fromEntries(query), cursor }) }, name);
  return h(
    "nav",
    { class: "pager", "aria-label": "Pages" },
    query.has("cursor") && link("First page", null),
    next && link("Next page", next),
  );
}
