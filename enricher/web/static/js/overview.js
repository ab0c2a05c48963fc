// What the collection is about: its subjects by size, and those that are rising. A click on one searches for it.
import { get } from "./api.js";
import { button, counted, el, number, show, withCode } from "./dom.js";
import { freshLink } from "./state.js";
import { tiles } from "./treemap.js";

// In pixels, about as the stylesheet draws them.
const SHAPES = { wide: { width: 780, height: 280 }, narrow: { width: 300, height: 340 } };
const TEXT = { letter: 8.6, line: 18, padding: 20 };
// Labels need tiles that are wider than they are high.
const STRETCH = 1.8;
const NARROWER_NEEDS = { width: 120, height: 75, line: 21 };
const REMEMBER_MS = 60000;
const remembered = new Map();
let isOpen = true;

const percent = (share) => `${share < 0.1 ? Number((100 * share).toPrecision(2)) : Math.round(100 * share)}%`;

/** It is filled when the answer comes, so that the results need not wait. */
export function overviewCard(job) {
  const body = el("div", { class: "stack" }, el("div", { class: "treemap muted", role: "status" }, "Loading…"));
  const card = el("details", { class: "card overview", open: isOpen, ontoggle: () => (isOpen = card.open) },
    el("summary", { class: "label" }, "What is in this collection"), body);

  function draw(overview) {
    card.hidden = overview.subjects.length < 2;
    show(body, picture(overview), risingList(overview));
  }

  async function load() {
    try {
      const overview = await get("overview", { job });
      remembered.set(job, { overview, until: Date.now() + REMEMBER_MS });
      draw(overview);
    } catch (error) {
      show(body, el("p", { class: "muted" }, withCode(error.message), " ", button("Try again", load, { class: "plain" })));
    }
  }

  if (remembered.get(job)?.until > Date.now()) draw(remembered.get(job).overview);
  else load();
  return card;
}

const subjectLink = (facet, { value, label, count }, attributes = {}) =>
  el("a", { href: freshLink({ filters: { [facet]: [value] } }), title: `${label}: ${counted(count, "document")}`, ...attributes },
    el("span", {}, label), " ", el("span", { class: "count" }, number(count)));

function holdsItsLabel({ label, count, width, height }) {
  const letters = (width - TEXT.padding) / TEXT.letter;
  const words = [...label.split(" "), number(count)];
  const lines = Math.min(words.length, Math.ceil(label.length / letters) + 1);
  return words.every((word) => word.length <= letters) && lines * TEXT.line + TEXT.padding / 2 <= height;
}

/** As many of the largest as can show their labels, but three at least. The others are listed below the picture. */
function layOut(subjects, { width, height }) {
  const laid = tiles(subjects, { width: width / STRETCH, height }).map((one) => ({ ...one, x: one.x * STRETCH, width: one.width * STRETCH }));
  return laid.length <= 3 || laid.every(holdsItsLabel) ? laid : layOut(subjects.slice(0, -1), { width, height });
}

function picture({ facet, subjects }) {
  const shape = matchMedia("(min-width: 761px)").matches ? SHAPES.wide : SHAPES.narrow;
  const large = layOut(subjects, shape);
  const tile = ({ x, y, width, height, narrower, ...subject }) => {
    const hasRoom = width >= NARROWER_NEEDS.width && height >= NARROWER_NEEDS.height;
    const below = hasRoom ? narrower.slice(0, 1 + (height - NARROWER_NEEDS.height) / NARROWER_NEEDS.line) : [];
    return el("li", { "--x": x / shape.width, "--y": y / shape.height, "--width": width / shape.width, "--height": height / shape.height },
      subjectLink(facet, subject, { class: "subject" }),
      below.map((one) => subjectLink(facet, one, { class: "narrower", tabindex: -1 })));
  };
  return [
    el("ul", { class: "treemap", "aria-label": "Subjects by size" }, large.map(tile)),
    large.length < subjects.length && el("nav", { class: "row smaller", "aria-label": "Smaller subjects" },
      subjects.slice(large.length).map((one) => subjectLink(facet, one, { class: "chip" }))),
  ];
}

function risingList({ facet, rising, since, date_field }) {
  if (!since) return null;
  const day = new Date(since).toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });
  return el("section", { class: "rising" },
    el("h2", { class: "label", title: `By the field ${date_field}` }, `Rising since ${day}`),
    !rising.length && el("p", { class: "muted" }, "No subject is clearly commoner than before."),
    el("ul", {}, rising.map(({ value, label, recent_share, earlier_share }) =>
      el("li", {},
        el("a", { href: freshLink({ filters: { [facet]: [value] } }) }, label), " ",
        el("span", { class: "count" }, `${percent(earlier_share)} → ${percent(recent_share)} of documents`)))));
}
