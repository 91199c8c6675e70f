// Signs in, and shows the page that the address names.

import { keys } from "./keys.js";
import { Refusal, get, token } from "./lib/api.js";
import { fill, h } from "./lib/dom.js";
import { definitionPage } from "./pages/definition.js";
import { definitionsPage } from "./pages/definitions.js";
import { inboxPage } from "./pages/inbox.js";
import { runPage } from "./pages/run.js";
import { runsPage } from "./pages/runs.js";
import { spendPage } from "./pages/spend.js";
import { empty, heading, tick } from "./parts/basics.js";
import { applyTheme, shell, signOut } from "./shell.js";
import { signIn } from "./sign-in.js";

/** @type {Record<string, (visit: Visit) => void>} */
const PAGES = {
  "/runs": runsPage,
  "/runs/ID": runPage,
  "/inbox": inboxPage,
  "/inbox/ID": inboxPage,
  "/definitions": definitionsPage,
  "/definitions/ID": definitionPage,
  "/spend": spendPage,
};
// Only an id goes from the address into a request's path.
const ID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

/** @param {Visit} visit */
const missingPage = ({ root }) => fill(root, heading("Not found"), empty("page", "There is no such page"));

/** @param {Caller} caller */
function open(caller) {
  const { main, visiting } = shell(caller);
  let leave = new AbortController();
  function route() {
    leave.abort();
    leave = new AbortController();
    document.querySelector("dialog")?.close();
    const [, path = "", query] = /^([^?]*)(.*)$/s.exec(location.hash.slice(1) || "/runs") ?? [];
    const name = path.replace(ID, "ID");
    const root = h("div", { class: "page" });
    const key = document.activeElement?.getAttribute("data-key");
    main.replaceChildren(root);
    visiting(path);
    const page = (Object.hasOwn(PAGES, name) && PAGES[name]) || missingPage;
    page({ root, id: ID.exec(path)?.[0] ?? "", query: new URLSearchParams(query), signal: leave.signal });
    // A filter that changed the address keeps the focus.
    const first = root.querySelector(key ? `[data-key="${CSS.escape(key)}"]` : "[data-first]");
    (first instanceof HTMLElement ? first : main).focus();
  }
  addEventListener("hashchange", route);
  addEventListener("unauthenticated", signOut);
  setInterval(tick, 500);
  keys();
  route();
}

applyTheme();
if ("rawJSON" in JSON) {
  // A host may know the browser by a cookie, so it is asked even when there is no token.
  get("/me", {}).then(open, (error) => {
    const stranger = error instanceof Refusal && error.status === 401;
    if (stranger) token.forget();
    signIn(open, stranger ? null : error);
  });
} else {
  fill(
    document.body,
    empty(
      "failed",
      "This browser is too old",
      "It would round large numbers, and so show the wrong arguments.",
    ),
  );
}
