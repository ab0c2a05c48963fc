// Turns InstantSearch's requests into searches of the enriched index, through Searchkit.
import searchkit from "searchkit";

const Searchkit = searchkit.default ?? searchkit;
const LEVELS = Array.from({ length: 8 }, (_, depth) => `tree.lvl${depth}`);
const LISTS = ["topics", "people", "organisations", "places"];
const CHOSEN = " chosen";
const fieldOf = (attribute) => `keyphrases_facets.${attribute}`;

/** Labels in which a word starts as typed, in any case. `confined` has left no sign that means anything in a pattern. */
function startingAs(typed) {
  const letters = [...typed].map((one) => (/\p{L}/u.test(one) ? `[${one.toLowerCase()}${one.toUpperCase()}]` : one));
  return `(.*( |-))?${letters.join("")}.*`;
}

// Each shard reports many more values than are shown, so that their counts are exact.
const facetQuery = (field, size, typed) => ({ terms: { field, size, shard_size: 1000, ...(typed && { include: startingAs(typed) }) } });

/** Only what the page needs. A visitor must not choose the index, or send `filters`, which is a query in Lucene's syntax. */
function confined(index, { params }) {
  const { query, page, facets, facetFilters, facetName, highlightPreTag, highlightPostTag, hitsPerPage } = params;
  return {
    indexName: index,
    params: {
      page, facets, facetFilters, facetName, highlightPreTag, highlightPostTag,
      query: query?.slice(0, 200),
      // Searchkit makes a regular expression of this text, and fails on one such as "c++".
      facetQuery: params.facetQuery?.replace(/[^\p{L}\p{N} '-]/gu, "").slice(0, 40),
      hitsPerPage: hitsPerPage === 0 ? 0 : 10,
      maxValuesPerFacet: 100,
    },
  };
}

/** All the words in the text, the last perhaps unfinished; or the whole of a topic or a name. */
const getQuery = (query, fields) => ({
  bool: {
    should: [
      { multi_match: { query, fields, type: "cross_fields", operator: "and" } },
      { multi_match: { query, fields, type: "bool_prefix", operator: "and" } },
      ...LISTS.map((attribute) => ({ term: { [fieldOf(attribute)]: { value: query.trim(), case_insensitive: true } } })),
    ],
  },
});

/** Count past 10,000, and count the values that are ticked even if they are too rare to be among the commonest. */
function withFullCounts(searches) {
  const ticked = searches.flatMap(({ request }) => request.params.facetFilters ?? []).flat().map((one) => one.split(/:(.*)/));
  for (const { body, request } of searches) {
    body.track_total_hits = true;
    for (const attribute of request.params.facetName ? [] : Object.keys(body.aggs ?? {})) {
      const include = ticked.filter(([name]) => name === attribute).map(([, value]) => value);
      if (include.length) body.aggs[attribute + CHOSEN] = { terms: { field: fieldOf(attribute), include, size: include.length } };
    }
  }
  return searches;
}

function withTickedValues(searches, responses) {
  for (const { aggregations = {} } of responses) {
    for (const name of Object.keys(aggregations).filter((one) => one.endsWith(CHOSEN))) {
      aggregations[name.slice(0, -CHOSEN.length)].buckets.push(...aggregations[name].buckets);
      delete aggregations[name];
    }
  }
  return responses;
}

function textOf(hit, field) {
  const values = field.split(".").reduce((nodes, key) => nodes.flatMap((node) => node?.[key] ?? []), [hit]);
  return values.filter((value) => typeof value === "string").join(" ");
}

export function searcher({ index, fields, connection }) {
  const client = new Searchkit({
    connection,
    search_settings: {
      search_attributes: [...fields, "keyphrases.text"],
      result_attributes: [...fields, "keyphrases"],
      facet_attributes: [...LEVELS, ...LISTS].map((attribute) => ({ attribute, field: fieldOf(attribute), type: "string", facetQuery })),
    },
  });
  const options = { getQuery, hooks: { beforeSearch: withFullCounts, afterSearch: withTickedValues } };

  /** The page gets a title and the start of the text, whatever the fields are called. */
  function shown(hit) {
    const [title = hit.objectID, ...rest] = fields.map((field) => textOf(hit, field)).filter(Boolean);
    return { objectID: hit.objectID, title: title.slice(0, 200), excerpt: rest.join(" ").slice(0, 300), keyphrases: hit.keyphrases };
  }

  return async (requests) => {
    const { results } = await client.handleInstantSearchRequests(requests.slice(0, 20).map((one) => confined(index, one)), options);
    return { results: results.map((one) => ({ ...one, hits: one.hits?.map(shown) })) };
  };
}
