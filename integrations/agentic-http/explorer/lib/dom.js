// The one way onto the page. A string is always text, with its invisible characters shown.

import { reveal } from "./reveal.js";

/** @typedef {Record<string, string | number | boolean | null | undefined | Record<string, string> | ((event: never) => unknown)>} Attributes */

/** @param {Child} child @returns {(Node | string)[]} */
function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (child === null || child === undefined || child === false) return [];
  return child instanceof Node ? [child] : reveal(String(child));
}

/** @param {Element} element @param {Child} children */
function append(element, children) {
  // One at a time, since a payload can have more pieces than a call has arguments.
  for (const node of nodes(children)) element.append(node);
}

/** @template {HTMLElement | SVGElement} E @param {E} element @param {Attributes} attributes @param {Child} children */
function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined) continue;
    if (typeof value === "function")
      element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (typeof value === "object")
      Object.entries(value).forEach(([key, it]) => element.style.setProperty(key, it));
    else if (typeof value !== "boolean" || name.startsWith("aria-"))
      element.setAttribute(name, String(value));
    else element.toggleAttribute(name, value);
  }
  append(element, children);
  return element;
}

/**
 * An element. A function among its attributes is a listener, and a mapping is its style.
 * @template {keyof HTMLElementTagNameMap} T @param {T} tag @param {Attributes} [attributes] @param {Child[]} children
 */
export const h = (tag, attributes = {}, ...children) =>
  dress(document.createElement(tag), attributes, children);

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export const svg = (tag, attributes, ...children) =>
  dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {Element} element */
const keyOf = (element) =>
  element.getAttribute("data-key") ?? element.getAttribute("href") ?? element.textContent;

/**
 * Gives an element new children. Those that look the same stay, and the focus moves to its own successor.
 * @param {Element} parent @param {Child[]} children
 */
export function fill(parent, ...children) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  const fresh = nodes(children).map((it) => (typeof it === "string" ? new Text(it) : it));
  const old = [...parent.childNodes];
  const next = fresh.map((node, at) => (!node.isConnected && old[at]?.isEqualNode(node) ? old[at] : node));
  const staying = new Set(next);
  old.forEach((node) => staying.has(node) || node.remove());
  let place = parent.firstChild;
  for (const node of next) {
    if (node === place) place = place.nextSibling;
    else parent.insertBefore(node, place);
  }
  if (focused && !focused.isConnected) {
    const successor = [...parent.querySelectorAll(focused.tagName)].find(
      (it) => keyOf(it) === keyOf(focused),
    );
    if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
  }
}

/** The address of a page. @param {string} path @param {Query} [query] */
export const to = (path, query) => `#${path}${search(query)}`;

/** @typedef {Record<string, string | number | boolean | string[] | null | undefined>} Query */

/** A query string, less what is empty. @param {Query} [query] */
export function search(query = {}) {
  const pairs = Object.entries(query).flatMap(([key, it]) =>
    [it].flat().map((value) => [key, String(value ?? "")]),
  );
  const text = new URLSearchParams(pairs.filter(([, value]) => value)).toString();
  return text && `?${text}`;
}

/** Notes in the address what a page has already done. @param {URLSearchParams} query @param {string} key @param {string} value */
export function remember(query, key, value) {
  query.set(key, value);
  history.replaceState(null, "", `${location.hash.split("?")[0]}?${query}`);
}
