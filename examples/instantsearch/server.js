// Serves the page, and runs its searches. The browser never reaches the cluster.
import { fileURLToPath } from "node:url";
import express from "express";
import { searcher } from "./searches.js";

const { INDEX, FIELDS = "title,text", OPENSEARCH_URL = "http://localhost:9200", PORT = 3000 } = process.env;
const { OPENSEARCH_USERNAME: username, OPENSEARCH_PASSWORD: password } = process.env;
if (!INDEX) throw new Error("Name the index, as in: INDEX=articles npm start");

const connection = { host: OPENSEARCH_URL, auth: username && { username, password } };
const search = searcher({ index: INDEX, fields: FIELDS.split(","), connection });

const local = (path) => fileURLToPath(new URL(path, import.meta.url));
const app = express();
app.use(express.static(local("public")));
for (const name of ["instantsearch.js", "instantsearch.css", "@searchkit/instantsearch-client"]) {
  app.use(`/${name}`, express.static(local(`node_modules/${name}`)));
}
app.post("/search", express.json(), async (request, response) => {
  try {
    response.json(await search(request.body));
  } catch (error) {
    console.error(error.message);
    response.status(502).json({ message: "The search failed." });
  }
});
const server = app.listen(PORT, "127.0.0.1", (error) => {
  if (error) throw error;
  console.log(`The page is at http://127.0.0.1:${server.address().port}`);
});
