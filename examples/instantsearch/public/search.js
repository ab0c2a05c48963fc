const { clearRefinements, currentRefinements, hierarchicalMenu, hits, pagination, panel, refinementList, searchBox, stats } = instantsearch.widgets;
const LEVELS = Array.from({ length: 8 }, (_, depth) => `tree.lvl${depth}`);
const TITLES = { "tree.lvl0": "Topic", topics: "Topic", people: "Person", organisations: "Organisation", places: "Place" };
const LIST = { sortBy: ["isRefined", "count:desc", "name:asc"], limit: 8, showMore: true, showMoreLimit: 100 };

// The server chooses the index, so this name only labels the state in the URL.
const search = instantsearch({ indexName: "documents", searchClient: SearchkitInstantsearchClient({ url: "search" }), routing: true });

// `html` escapes whatever it is given, so a document's text stays text.
const item = ({ title, excerpt, keyphrases }, { html }) =>
  html`<article>
    <h3>${title}</h3>
    <p>${excerpt}${excerpt.length === 300 ? "…" : ""}</p>
    <small>${[keyphrases].flat().join(" · ")}</small>
  </article>`;

/** A facet that the job does not write, or that these results lack, is not shown. */
const titled = (title, widget) =>
  panel({ templates: { header: () => title }, hidden: ({ canRefine, isFromSearch }) => !canRefine && !isFromSearch })(widget);

const names = (attribute, title, placeholder) =>
  titled(title, refinementList)({ container: `#${attribute}`, attribute, ...LIST, limit: 5, searchable: true, searchablePlaceholder: placeholder });

search.addWidgets([
  searchBox({ container: "#query", placeholder: "Search" }),
  currentRefinements({ container: "#chosen", transformItems: (items) => items.map((one) => ({ ...one, label: TITLES[one.attribute] })) }),
  clearRefinements({ container: "#clear", excludedAttributes: [], templates: { resetLabel: () => "Clear all" } }),
  // The tree shows the topics. This list only finds one by name, and keeps it in sight once it is ticked.
  refinementList({ container: "#topics", attribute: "topics", searchable: true, searchablePlaceholder: "Find a topic", operator: "and" }),
  titled("Topics", hierarchicalMenu)({ container: "#tree", attributes: LEVELS, ...LIST }),
  names("people", "People", "Find a person"),
  names("organisations", "Organisations", "Find an organisation"),
  names("places", "Places", "Find a place"),
  stats({ container: "#count" }),
  hits({ container: "#hits", templates: { item, empty: () => "No document matches. Remove a word or a filter." } }),
  // The engine pages through its first 10,000 results.
  pagination({ container: "#pages", totalPages: 1000, showLast: false }),
]);
search.on("render", () => (document.getElementById("failure").hidden = search.status !== "error"));
search.start();
