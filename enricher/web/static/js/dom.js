// Build elements. Strings always become text nodes, so nothing from a document can turn into markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return show(element, children);
}

/** Replace an element's children, leaving out those that a condition made false or null. */
export function show(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return element;
}

export const el = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const number = (value) => value.toLocaleString("en");

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export const samePhrase = (one, other) => one.toLowerCase() === other.toLowerCase();

/** A message of the server's, whose `backticks` mark commands and names. */
export const withCode = (text) => text.split("`").map((part, place) => (place % 2 ? el("code", {}, part) : part));

export const highlighted = (segments) =>
  segments.map(({ text, phrase, is_sought }) =>
    phrase ? el("mark", { class: is_sought && "sought", title: phrase }, text) : text,
  );

export const table = (headings, rows) =>
  el("table", {},
    el("thead", {}, el("tr", {}, headings.map((heading) => el("th", { scope: "col" }, heading)))),
    el("tbody", {}, rows.map((cells) => el("tr", {}, cells.map((cell) => el("td", {}, cell))))),
  );

export const button = (text, onclick, attributes = {}) => el("button", { type: "button", onclick, ...attributes }, text);

export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

export const plainText = (segments) => segments.map(({ text }) => text).join("");
