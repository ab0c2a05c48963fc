// One facet's values: a list or a tree, with its own search and paging.
import { get } from "./api.js";
import { button, el, show, withCode } from "./dom.js";
import { chosenIn, isSame, isUnder, searchParameters } from "./state.js";

export const FIRST_VALUES = { tree: 8, list: 6, date: 6 };
const MORE_VALUES = 20;
const MOST_AT_ONCE = 100;
const DEEPEST_VALUE = 10000;
const PAUSE_MS = 150;
// What the reader has opened, lengthened and typed, which outlasts a change of the search.
const memory = new Map();

addEventListener("cleared", () => memory.forEach((own) => delete own.find));

function remembered(...address) {
  const key = JSON.stringify([searchParameters().job, ...address]);
  if (!memory.has(key)) memory.set(key, {});
  return memory.get(key);
}

/** `rowOf` draws a value. `extras` go above the values. It resolves when all that was open has loaded. */
export async function facetSection(group, rowOf, extras) {
  const own = remembered(group.name);
  const holder = el("div");
  let timer;

  async function showValues() {
    const find = own.find ?? "";
    const list = await valueList(group, rowOf, { find }, !find && group);
    if (find === (own.find ?? "")) show(holder, list).removeAttribute("aria-busy");
  }

  function oninput({ target }) {
    own.find = target.value.trim();
    holder.setAttribute("aria-busy", "true");
    clearTimeout(timer);
    timer = setTimeout(showValues, PAUSE_MS);
  }

  await showValues();
  const isLong = group.has_more || group.values.length > FIRST_VALUES[group.kind] || group.values.some((one) => one.has_narrower);
  const name = `Find in ${group.title.toLowerCase()}`;
  return el("details", { class: "facet", "data-facet": group.name, open: !own.isClosed, ontoggle: ({ target }) => (own.isClosed = !target.open) },
    el("summary", { class: "label" }, group.title),
    Boolean(own.find || isLong) && group.kind !== "date" &&
      el("input", { type: "search", class: "find", value: own.find, placeholder: name, "aria-label": name, maxlength: 200,
        "data-key": name, oninput }),
    extras,
    holder);
}

/** `first` is the start of the list, if the search has already brought it. */
async function valueList(group, rowOf, { find = "", under = "" }, first) {
  const own = remembered(group.name, find, under);
  const values = [...(first ? first.values : [])];
  const [list, foot] = [el("ul"), el("p", { class: "foot muted" })];
  const isTop = !find && !under;
  const listed = new Set();
  let hasMore = first ? first.has_more : true;
  let shown = 0;

  async function append(some) {
    const fresh = some.filter(({ value }) => !listed.has(value) && listed.add(value));
    const items = await Promise.all(fresh.map((one) => item(group, rowOf, one, !find)));
    list.append(...items);
    return items;
  }

  async function lengthen(size) {
    own.size = size;
    try {
      while (hasMore && values.length < Math.min(size, DEEPEST_VALUE)) {
        const wanted = { facet: group.name, find, under, offset: values.length, size: Math.min(size - values.length, MOST_AT_ONCE) };
        const page = await get("values", { ...searchParameters(), ...wanted });
        values.push(...page.values);
        hasMore = page.has_more;
      }
    } catch (error) {
      show(foot, withCode(error.message), " ", button("Try again", () => lengthen(size), { class: "plain" }));
      return [];
    }
    const items = await append(values.slice(shown, (shown = Math.min(size, values.length))));
    if (shown >= DEEPEST_VALUE) show(foot, "The list ends here. Search it for the rest.");
    else if (hasMore || shown < values.length) show(foot, button("Show more", showMore, { class: "plain" }));
    else show(foot, !list.children.length && (find ? "Nothing matches." : "None in these documents."));
    return items;
  }

  async function pin(one) {
    listed.add(one.value);
    const below = group.kind === "tree" && await get("values", { ...searchParameters(), facet: group.name, under: one.value, size: 1 });
    return item(group, rowOf, { ...one, has_narrower: below.values?.length > 0 }, true);
  }

  async function showMore({ target }) {
    target.disabled = true;
    const [firstNew] = await lengthen(shown + Math.min(Math.max(MORE_VALUES, shown), MOST_AT_ONCE));
    firstNew?.querySelector("input, button")?.focus({ preventScroll: true });
  }

  await lengthen(own.size ?? FIRST_VALUES[group.kind]);
  if (isTop) {
    // A chosen value stays in sight, however rare it is.
    const isListed = ({ value }) => [...list.querySelectorAll("li")].some((one) => isSame(group.name, one.dataset.value, value));
    const pinned = group.chosen.filter((one) => !isListed(one));
    if (pinned.length && !values.length) show(foot);
    list.prepend(...(await Promise.all(pinned.map(pin))));
  }
  return [list, foot];
}

async function item(group, rowOf, one, mayOpen) {
  const line = el("div", { class: "value" }, rowOf(group, one));
  const entry = el("li", { "data-value": one.value }, line);
  if (!one.has_narrower || !mayOpen) return entry;

  const own = remembered(group.name, "", one.value);
  const branch = el("div", { class: "branch" });
  const opener = button("", () => setOpen((own.isOpen = branch.hidden)), { class: "opener", "aria-label": `Topics under ${one.label}` });

  async function setOpen(isOpen) {
    opener.setAttribute("aria-expanded", String(isOpen));
    branch.hidden = !isOpen;
    if (isOpen && !branch.children.length) show(branch, await valueList(group, rowOf, { under: one.value }));
  }

  line.prepend(opener);
  entry.append(branch);
  if (chosenIn(group.name).some((path) => path === one.value || isUnder(path, one.value))) own.isOpen = true;
  await setOpen(own.isOpen ?? false);
  return entry;
}
