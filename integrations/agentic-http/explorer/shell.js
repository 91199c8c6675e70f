// What is around every page.

import { showKeys } from "./keys.js";
import { get, token } from "./lib/api.js";
import { fill, h, to } from "./lib/dom.js";
import { who } from "./lib/format.js";
import { poll } from "./lib/poll.js";
import { icon } from "./parts/icons.js";

const THEME = "agentic.theme";
const MOST_COUNTED = 50;

export function applyTheme() {
  document.documentElement.style.colorScheme = localStorage.getItem(THEME) ?? "";
}

/** Choosing the system's own theme goes back to following it. */
function switchTheme() {
  const [system, other] = matchMedia("(prefers-color-scheme: dark)").matches
    ? ["dark", "light"]
    : ["light", "dark"];
  if ((localStorage.getItem(THEME) ?? system) === system) localStorage.setItem(THEME, other);
  else localStorage.removeItem(THEME);
  applyTheme();
}

/** A reload leaves nothing of the data in the tab. */
export function signOut() {
  token.forget();
  location.reload();
}

function inboxCount() {
  const element = h("span", { class: "count" });
  const read = async () => {
    /** @type {List<InboxItem>} */
    const { items, next } = await get("/approvals", { limit: MOST_COUNTED });
    fill(element, items.length > 0 && `${items.length}${next ? "+" : ""}`);
  };
  const recount = poll(new AbortController().signal, 10_000, read, (error) => error && fill(element));
  addEventListener("changed", recount);
  return element;
}

/** @param {Caller} caller */
export function shell(caller) {
  /** @param {string} name @param {string} symbol @param {Child} [more] */
  const link = (name, symbol, more) =>
    h("a", { href: to(`/${name.toLowerCase()}`) }, icon(symbol), name, more);
  /** @param {string} name @param {string} symbol @param {() => void} onclick */
  const tool = (name, symbol, onclick) =>
    h("button", { class: "button bare", "aria-label": name, title: name, onclick }, icon(symbol));
  const links = [
    link("Runs", "runs"),
    link("Inbox", "inbox", inboxCount()),
    link("Definitions", "workflow"),
    link("Spend", "spend"),
  ];
  const main = h("main", { tabindex: -1 });
  const bar = h(
    "header",
    { class: "top" },
    h("span", { class: "brand" }, h("img", { src: "icon.svg", alt: "", width: 22, height: 22 }), "Agentic"),
    h("nav", { "aria-label": "Sections" }, links),
    h("span", { class: "caller quiet" }, who(caller.identity)),
    tool("Keyboard shortcuts", "keys", showKeys),
    tool("Switch between light and dark", "theme", switchTheme),
    token.get() && tool("Sign out", "leave", signOut),
  );
  document.body.replaceChildren(bar, main);
  /** @param {string} path */
  const visiting = (path) =>
    links.forEach((it) => (it.ariaCurrent = `#${path}`.startsWith(it.hash) ? "page" : null));
  return { main, visiting };
}
