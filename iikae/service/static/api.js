// Talks to the service. URLs are relative, so that the page also works below a proxy's prefix.

const KEY = "iikae-api-key";

export const hasKey = () => sessionStorage.getItem(KEY) !== null;
export const keepKey = (key) => sessionStorage.setItem(KEY, key);
export const forgetKey = () => sessionStorage.removeItem(KEY);

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export async function call(path, body, { signal, key = sessionStorage.getItem(KEY) } = {}) {
  const headers = { "Content-Type": "application/json" };
  if (key) headers.Authorization = `Bearer ${key}`;
  let response;
  try {
    response = await fetch(path, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body), signal });
  } catch {
    throw new Refusal(0, "the service cannot be reached");
  }
  if (response.ok) return response.json();
  const reply = await response.json().catch(() => ({}));
  throw new Refusal(response.status, inPlainWords(reply.error ?? `the service answered with status ${response.status}`));
}

const FIELDS = {
  sentences: "the text", text: "the text", top: "the number to list", tags: "the tag", context: "the context",
  lang: "the direction", to: "the direction", preset: "the way of judging",
};

// The API names a wrong field by its path, as in "entries.0.text: ...".
function inPlainWords(message) {
  const [, path, problem] = message.match(/^([a-z_.\d]+): ([^;]*)/) ?? [];
  const field = path?.split(".").findLast((step) => step in FIELDS);
  return field ? `${FIELDS[field]} cannot be used: ${problem.toLowerCase()}` : message;
}
