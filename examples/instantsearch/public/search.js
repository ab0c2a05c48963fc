const { hierarchicalMenu, hits, pagination, refinementList, searchBox, stats } = instantsearch.widgets;

// The server chooses the index, so this name only labels the state in the URL.
const search = instantsearch({ indexName: "documents", searchClient: SearchkitInstantsearchClient({ url: "search" }), routing: true });

// `html` escapes whatever it is given, so a document's text stays text.
const item = (hit, { html }) =>
  html`<div>
    <p>${String(hit.title ?? hit.text ?? hit.objectID).slice(0, 200)}</p>
    <small>${hit.keyphrases?.join(" · ")}</small>
  </div>`;

search.addWidgets([
  searchBox({ container: "#query" }),
  hierarchicalMenu({ container: "#tree", attributes: ["tree.lvl0", "tree.lvl1", "tree.lvl2"], sortBy: ["count:desc"] }),
  refinementList({ container: "#topics", attribute: "topics", searchable: true, searchablePlaceholder: "Find a topic" }),
  refinementList({ container: "#people", attribute: "people", searchable: true, searchablePlaceholder: "Find a person" }),
  stats({ container: "#count" }),
  hits({ container: "#hits", templates: { item } }),
  pagination({ container: "#pages" }),
]);
search.start();
