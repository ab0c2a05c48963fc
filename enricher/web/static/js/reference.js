// The API's reference, drawn from its OpenAPI description, with a form to try each endpoint.
import { get, send, tokenFor } from "./api.js";
import { button, el, show, table, withCode } from "./dom.js";
import { failure, loading } from "./notices.js";

const view = document.getElementById("view");
const BOUNDS = { minimum: "at least %", maximum: "at most %", maxLength: "up to % characters", maxItems: "up to % items" };
let schemas;

const nameOf = (schema) => schema.$ref.split("/").pop();
const choices = (schema) => (schema.anyOf ?? [schema]).filter(({ type }) => type !== "null");

const typeOf = (schema) =>
  choices(schema).map((one) => (one.$ref ? nameOf(one) : one.items ? `${typeOf(one.items)}[]` : one.type ?? "any")).join(" or ");

/** The names of the objects that a schema is made of, outermost first. */
function objectsIn(schema, names = new Set()) {
  for (const one of choices(schema)) {
    if (one.items) objectsIn(one.items, names);
    if (!one.$ref || names.has(nameOf(one))) continue;
    names.add(nameOf(one));
    Object.values(schemas[nameOf(one)].properties ?? {}).forEach((part) => objectsIn(part, names));
  }
  return names;
}

function fieldRow(name, schema, isRequired) {
  const [own] = choices(schema);
  const bounds = Object.keys(BOUNDS).filter((key) => key in own).map((key) => BOUNDS[key].replace("%", own[key].toLocaleString("en")));
  return [el("code", {}, name), [typeOf(schema), ...bounds, isRequired && "required"].filter(Boolean).join(", "), withCode(schema.description ?? "")];
}

const objectTables = (schema, isRequest) =>
  [...objectsIn(schema)].map((name) =>
    table([name, "Type", ""], Object.entries(schemas[name].properties ?? {}).map(([field, part]) =>
      fieldRow(field, part, isRequest && schemas[name].required?.includes(field)))));

const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** The token is named and not shown, so the line is safe to paste anywhere. */
function curlLine(address, body) {
  const token = tokenFor(address);
  return [
    `curl -s ${quoted(new URL(address, location.href).href)}`,
    sessionStorage.getItem(token) && `-H "Authorization: Bearer $${token}"`,
    body !== undefined && `-H 'Content-Type: application/json' -d ${quoted(body.replace(/\s*\n\s*/g, " "))}`,
  ].filter(Boolean).join(" \\\n  ");
}

const exampleQuery = (parameters) =>
  parameters.filter(({ required }) => required).map(({ name, schema }) => `${name}=${schema.examples[0]}`).join("&");

function trial(path, request, parameters, warning) {
  const input = request
    ? el("textarea", { rows: 5, "aria-label": "Body" }, JSON.stringify(schemas[nameOf(request)].examples[0], null, 2))
    : parameters.length > 0 && el("input", { value: exampleQuery(parameters), "aria-label": "Query string", placeholder: "name=value&name=value" });
  const [curl, answer, sender] = [el("pre", { class: "curl", tabindex: 0 }), el("div"), el("button", { class: "primary" }, "Send")];
  const address = () => (request || !input.value ? `.${path}` : `.${path}?${input.value}`);
  const body = () => (request ? input.value : undefined);
  const showCurl = () => show(curl, curlLine(address(), body()));

  function onsubmit(event) {
    event.preventDefault();
    if (!warning) return sendNow();
    show(answer, el("div", { class: "stack", role: "alert" },
      el("p", { class: "alert" }, warning, " It is no trial."),
      el("div", { class: "row" }, button("Send it anyway", sendNow), button("Cancel", () => show(answer)))));
  }

  async function sendNow() {
    if (sender.ariaDisabled === "true") return;
    sender.ariaDisabled = "true";
    showCurl();
    show(answer, loading("Waiting for the answer…"));
    try {
      const response = await send(address(), { body: body() });
      if (response.status === 401) throw { status: 401, path: address() };
      const isJson = response.headers.get("content-type")?.includes("json");
      const text = isJson ? JSON.stringify(await response.json(), null, 2) : await response.text();
      show(answer, el("pre", { class: "answer", tabindex: 0 }, `${response.status} ${response.statusText}\n${text}`));
    } catch (error) {
      show(answer, failure(error, sendNow));
    }
    sender.ariaDisabled = "false";
  }

  return [el("form", { class: "stack", onsubmit, oninput: showCurl }, input, showCurl(), el("p", {}, sender)), answer];
}

function operationCard({ path, method, summary, description, parameters = [], requestBody, responses, "x-warning": warning }) {
  const request = requestBody?.content["application/json"].schema;
  const [status, success] = Object.entries(responses)[0];
  const answer = Object.values(success.content)[0].schema;
  return el("details", { class: "card operation" },
    el("summary", {}, el("span", { class: "badge" }, method.toUpperCase()), el("code", {}, path), el("span", { class: "muted" }, summary)),
    el("div", { class: "stack" },
      description.split("\n\n").map((paragraph) => el("p", {}, withCode(paragraph))),
      parameters.length > 0 && table(["Parameter", "Type", ""], parameters.map(({ name, schema, required }) => fieldRow(name, schema, required))),
      request && objectTables(request, true),
      trial(path, request, parameters, warning),
      el("h3", { class: "label" }, `Answer: ${status}, ${typeOf(answer)}`),
      objectTables(answer, false)));
}

async function render() {
  show(view, loading("Loading…"));
  try {
    const { info, paths, components } = await get("openapi.json");
    schemas = components.schemas;
    const operations = Object.entries(paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation })));
    show(view, el("div", { class: "stack" },
      el("div", { class: "row spread" }, el("h1", {}, "API reference"), el("a", { href: "openapi.json" }, "openapi.json")),
      el("p", {}, withCode(info.description)),
      [...new Set(operations.map(({ tags }) => tags[0]))].map((tag) => [
        el("h2", {}, tag),
        operations.filter(({ tags }) => tags[0] === tag).map(operationCard),
      ])));
  } catch (error) {
    show(view, failure(error, render));
  }
}

render();
