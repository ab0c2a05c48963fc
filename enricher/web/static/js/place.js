// Swap the view without losing the reader's place: how far they had scrolled, and what had the focus.
import { show } from "./dom.js";
import { currentState } from "./state.js";

// Scrolled to this far above the view, the facets stand where they stick, and the count is in sight.
const SIDEBAR_MARGIN = 12;
const view = document.getElementById("view");
const sidebar = () => view.querySelector(".facets");
let shownAddress = null;
let shownPage = null;

const depthInSidebar = (element) =>
  sidebar()?.contains(element) ? element.getBoundingClientRect().top - sidebar().getBoundingClientRect().top : null;

const presentPlace = ({ activeElement } = document) =>
  ({ top: scrollY, sidebarTop: sidebar()?.scrollTop, key: activeElement?.dataset.key, depth: depthInSidebar(activeElement) });

const savePlace = () => shownAddress !== null && sessionStorage.setItem(`place ${shownAddress}`, JSON.stringify(presentPlace()));

/** The keys of the controls like the focused one, nearest first, for when that one goes, as an excluded value does. */
function neighbours({ activeElement } = document) {
  const list = activeElement?.dataset.key ? activeElement.closest(".facet, .filters") : null;
  const alike = [...(list?.querySelectorAll(`${activeElement.tagName}[data-key]`) ?? [])];
  const place = alike.indexOf(activeElement);
  const others = alike.filter((one) => !activeElement.closest("li")?.contains(one));
  return [...others.filter((one) => alike.indexOf(one) > place), ...others.filter((one) => alike.indexOf(one) < place).reverse()]
    .map((one) => one.dataset.key);
}

export function present(content, isReturn) {
  const { view: tab, page, index, id } = currentState();
  const isSamePage = shownPage === (shownPage = JSON.stringify([tab, page, index, id]));
  const isFirst = shownAddress === null;
  const hadFocus = view.contains(document.activeElement) || (!isFirst && document.activeElement === document.body);
  const isRedraw = shownAddress === location.search;
  const before = presentPlace();
  savePlace();
  shownAddress = location.search;
  const saved = isRedraw ? before : isReturn && JSON.parse(sessionStorage.getItem(`place ${shownAddress}`));
  const place = saved || { ...before, key: isSamePage && before.key };
  const keys = [place.key, ...(isSamePage && !saved ? neighbours() : [])];

  show(view, content).setAttribute("aria-busy", "false");
  sidebar()?.scrollTo(0, place.sidebarTop ?? 0);
  const keyed = new Map([...view.querySelectorAll("[data-key]")].reverse().map((element) => [element.dataset.key, element]));
  const same = keys.map((key) => keyed.get(key)).find(Boolean);
  // The facets above a ticked value may have grown or gone.
  if (same && depthInSidebar(same) !== null) sidebar().scrollBy(0, depthInSidebar(same) - place.depth);
  (view.querySelector("[autofocus]") ?? same ?? (hadFocus ? view : null))?.focus({ preventScroll: true });
  if (!saved && view.querySelector(".facets.open")) view.querySelector("h1").scrollIntoView();
  else if (!saved && same && sidebar()?.contains(same)) scrollTo(0, Math.min(before.top, view.offsetTop - SIDEBAR_MARGIN));
  else scrollTo(0, saved ? saved.top : 0);
}

history.scrollRestoration = "manual";
addEventListener("pagehide", savePlace);
