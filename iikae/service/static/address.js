// What is on show is kept in the address's fragment, which survives reload and Back and is sent to no server.

const DEFAULTS = { view: "look-up", q: "", find: "", from: "", to: "", similar: "", preset: "", top: "5", context: "" };

export function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const values = Object.entries(DEFAULTS).map(([name, usual]) => [name, fields.get(name) ?? usual]);
  return { ...Object.fromEntries(values), tags: fields.getAll("tag") };
}

export function addressWith(changes) {
  const { tags, ...values } = { ...readAddress(), ...changes };
  const fields = Object.entries(values).filter(([name, value]) => value !== DEFAULTS[name]);
  return `#${new URLSearchParams([...fields, ...tags.map((tag) => ["tag", tag])])}`;
}
