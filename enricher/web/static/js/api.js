// Talk to the server. Paths are relative, so the explorer also works under a proxy's prefix.

export const rememberToken = (token) => sessionStorage.setItem("token", token);

export function queryString(values) {
  const pairs = Object.entries(values).flatMap(([name, value]) => [value].flat().map((one) => [name, one]));
  return new URLSearchParams(pairs.filter(([, value]) => value)).toString();
}

export async function send(path, { body, signal } = {}) {
  const token = sessionStorage.getItem("token");
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  try {
    return await fetch(path, { method: body === undefined ? "GET" : "POST", headers, body, signal });
  } catch (error) {
    throw signal?.aborted ? error : new Error("The server does not answer. Is `enricher serve` still running?");
  }
}

async function parsed(response) {
  if (response.ok) return response.json();
  const { detail } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(detail ?? `The server answered ${response.status}.`), { status: response.status });
}

export const get = (path, values = {}, signal) => send(`${path}?${queryString(values)}`, { signal }).then(parsed);

export const post = (path, values, signal) => send(path, { body: JSON.stringify(values), signal }).then(parsed);
