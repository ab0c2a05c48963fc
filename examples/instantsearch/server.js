// Serves the page, and turns its InstantSearch requests into searches. The browser never reaches the cluster.
import { fileURLToPath } from "node:url";
import express from "express";
import searchkit from "searchkit";

const { INDEX, FIELDS = "title,text", OPENSEARCH_URL = "http://localhost:9200", PORT = 3000 } = process.env;
const { OPENSEARCH_USERNAME: username, OPENSEARCH_PASSWORD: password } = process.env;
if (!INDEX) throw new Error("Name the index, as in: INDEX=articles npm start");

const fields = FIELDS.split(",");
const facets = ["tree.lvl0", "tree.lvl1", "tree.lvl2", "topics", "people"];
const Searchkit = searchkit.default ?? searchkit;
const client = new Searchkit({
  connection: { host: OPENSEARCH_URL, auth: username && { username, password } },
  search_settings: {
    search_attributes: [...fields, "keyphrases.text"],
    result_attributes: [...fields, "keyphrases"],
    facet_attributes: facets.map((attribute) => ({ attribute, field: `keyphrases_facets.${attribute}`, type: "string" })),
  },
});

/** Only what the page needs. A visitor must not choose the index, or send `filters`, which is a query in Lucene's syntax. */
function confined({ params: { query, page, facets, facetFilters, facetName, facetQuery, highlightPreTag, highlightPostTag, hitsPerPage } }) {
  const limits = { hitsPerPage: hitsPerPage === 0 ? 0 : 10, maxValuesPerFacet: 50 };
  // Searchkit makes a regular expression of this text, and fails on one such as "c++".
  const plainQuery = facetQuery?.replace(/[^\p{L}\p{N} '-]/gu, "");
  return {
    indexName: INDEX,
    params: { query, page, facets, facetFilters, facetName, facetQuery: plainQuery, highlightPreTag, highlightPostTag, ...limits },
  };
}

const local = (path) => fileURLToPath(new URL(path, import.meta.url));
const app = express();
app.use(express.static(local("public")));
for (const name of ["instantsearch.js", "instantsearch.css", "@searchkit/instantsearch-client"]) {
  app.use(`/${name}`, express.static(local(`node_modules/${name}`)));
}
app.post("/search", express.json(), async (request, response) => {
  try {
    response.json(await client.handleInstantSearchRequests(request.body.slice(0, 20).map(confined)));
  } catch (error) {
    console.error(error.message);
    response.status(502).json({ message: "The search failed." });
  }
});
const server = app.listen(PORT, "127.0.0.1", (error) => {
  if (error) throw error;
  console.log(`The page is at http://127.0.0.1:${server.address().port}`);
});
