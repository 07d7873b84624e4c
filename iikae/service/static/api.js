// Talks to the service. URLs are relative, so that the page also works below a proxy's prefix.

const KEY = "iikae-api-key";

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const hasKey = () => sessionStorage.getItem(KEY) !== null;
export const keepKey = (key) => sessionStorage.setItem(KEY, key);

export async function call(path, body, signal) {
  const headers = { "Content-Type": "application/json" };
  if (hasKey()) headers.Authorization = `Bearer ${sessionStorage.getItem(KEY)}`;
  let response;
  try {
    response = await fetch(path, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body), signal });
  } catch {
    throw new Refusal(0, "the service cannot be reached");
  }
  if (response.ok) return response.json();
  const reply = await response.json().catch(() => ({}));
  throw new Refusal(response.status, reply.error ?? `HTTP ${response.status}`);
}
