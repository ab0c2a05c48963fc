// The empty, loading and error states.
import { EDITOR, tokenFor } from "./api.js";
import { button, el, withCode } from "./dom.js";
import { currentState, freshLink } from "./state.js";

export const notice = (title, text, action) =>
  el("section", { class: "card notice" }, el("h2", {}, title), el("p", {}, withCode(text)), action);

export const loading = (text) => el("p", { class: "card loading", role: "status" }, text);

export const noJob = () =>
  notice("No index is enriched yet", "Start with `enricher run INDEX --fields title,text`, then reload this page.",
    el("a", { href: "?view=text" }, "Meanwhile, try a text of your own"));

export const noSuchJob = (name, jobs) =>
  notice(`There is no job “${name}”`, "It may have been removed. These can be explored:",
    el("div", { class: "row" },
      jobs.map(({ id }) => el("a", { class: "button", href: freshLink({ view: currentState().view, job: id }) }, id))));

export function failure(error, retry, wayOut) {
  if (error.status === 401) return tokenForm(tokenFor(error.path), retry);
  const card = notice("That did not work", error.message, el("div", { class: "row" }, button("Try again", () => retry()), wayOut));
  card.setAttribute("role", "alert");
  return card;
}

function tokenForm(name, retry) {
  const input = el("input", { type: "password", "aria-label": "Token", autofocus: true, required: true, pattern: "\\s*[!-~]+\\s*" });
  const onsubmit = (event) => {
    event.preventDefault();
    sessionStorage.setItem(name, input.value.trim());
    retry();
  };
  // `autofocus` works only once in a page's life.
  requestAnimationFrame(() => input.focus());
  const need = name === EDITOR ? "Editing needs its own token" : "This server needs its token";
  const orElse = name === EDITOR ? " If that is not set, open the link that the server printed when it started." : "";
  return notice(sessionStorage.getItem(name) ? "That token is not the right one" : need,
    `It is the value of \`${name}\`.${orElse} This tab keeps it until you close it.`,
    el("form", { class: "row", onsubmit }, input, el("button", { class: "primary" }, "Unlock")));
}
