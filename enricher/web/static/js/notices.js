// The empty, loading and error states.
import { rememberToken } from "./api.js";
import { el, withCode } from "./dom.js";

export const notice = (title, text, action) =>
  el("section", { class: "card notice" }, el("h2", {}, title), el("p", {}, withCode(text)), action);

export const loading = (text) => el("p", { class: "card loading", role: "status" }, text);

export const noJob = () =>
  notice("No index is enriched yet", "Start with `enricher run INDEX --fields title,text`, then reload this page.",
    el("a", { href: "?view=text" }, "Meanwhile, try a text of your own"));

export function failure(error, retry, wayOut) {
  if (error.status === 401) return tokenForm(retry);
  const card = notice("That did not work", error.message,
    el("div", { class: "row" }, el("button", { type: "button", onclick: retry }, "Try again"), wayOut));
  card.setAttribute("role", "alert");
  return card;
}

function tokenForm(retry) {
  const input = el("input", { type: "password", "aria-label": "Token", required: true, pattern: "\\s*[!-~]+\\s*" });
  const onsubmit = (event) => {
    event.preventDefault();
    rememberToken(input.value.trim());
    retry();
  };
  const title = sessionStorage.getItem("token") ? "That token is not the right one" : "This server needs its token";
  return notice(title, "It is the value of `ENRICHER_SERVE_TOKEN`. This tab keeps it until you close it.",
    el("form", { class: "row", onsubmit }, input, el("button", { class: "primary" }, "Unlock")));
}
