// Talk to the server. Paths are relative, so the explorer also works under a proxy's prefix.

export const READER = "ENRICHER_SERVE_TOKEN";
export const EDITOR = "ENRICHER_SERVE_EDIT_TOKEN";

/** The name of the token that a path needs, under which this tab keeps it. */
export const tokenFor = (path) => (/^(\.\/)?(rules|review|topics|corrections)\b/.test(path) ? EDITOR : READER);

/** The link that the server prints carries the editors' token, which must not stay in the address bar or the history. */
export function takeTokenFromLink() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token || !/^[!-~]+$/.test(token)) return;
  sessionStorage.setItem(EDITOR, token);
  history.replaceState(history.state, "", location.pathname + location.search);
}

export function queryString(values) {
  const pairs = Object.entries(values).flatMap(([name, value]) => [value].flat().map((one) => [name, one]));
  return new URLSearchParams(pairs.filter(([, value]) => value)).toString();
}

export async function send(path, { body, signal } = {}) {
  const token = sessionStorage.getItem(tokenFor(path)) ?? sessionStorage.getItem(READER) ?? sessionStorage.getItem(EDITOR);
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  try {
    return await fetch(path, { method: body === undefined ? "GET" : "POST", headers, body, signal });
  } catch (error) {
    throw signal?.aborted ? error : new Error("The server does not answer. Is `enricher serve` still running?");
  }
}

async function call(path, options) {
  const response = await send(path, options);
  if (response.ok) return response.json();
  const { detail } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(detail ?? `The server answered ${response.status}.`), { status: response.status, path });
}

export const get = (path, values = {}, signal) => call(`${path}?${queryString(values)}`, { signal });

export const post = (path, values, signal) => call(path, { body: JSON.stringify(values), signal });

export const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));
