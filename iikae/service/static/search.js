// The concordance: entries that hold some words, on any side.

import { call } from "./api.js";
import { button, counted, make, quoted } from "./dom.js";
import { addPair } from "./edits.js";
import { entryRows } from "./entries.js";

const LISTED = 50;

export async function search(view, show, signal) {
  const add = view.info.write && button("Add a pair", () => addPair(view, ""));
  if (!view.find) {
    return show(make("div.hint", {}, make("p", {}, "See how words have been translated, and put entries right."), add));
  }
  const { results, more } = await call("v1/find", { text: view.find, tags: view.tags, limit: LISTED }, { signal });
  const found = counted(results.length, "entry holds", "entries hold");
  const title = more ? `The first ${LISTED} entries; add words to narrow them down` : `${found} these words`;
  show(make("section.card", {},
    make("div.heading", {}, make("h2", {}, title), add),
    make("ol", {}, results.map((entry) => listed(entry, view)))), title);
}

function listed(entry, view) {
  const marked = (text) => {
    const characters = [...text]; // The service counts code points.
    const stretch = (...span) => characters.slice(...span).join("");
    const hits = [...new Map(entry.hits.filter((hit) => hit.text === text).map((hit) => [hit.start, hit])).values()];
    return [
      stretch(0, hits[0]?.start),
      hits.map(({ start, end }, place) => [make("mark", {}, stretch(start, end)), stretch(end, hits[place + 1]?.start)]),
    ];
  };
  return make("li.match", {},
    quoted("p", entry.language, marked(entry.text)),
    make("ul", {}, entryRows(entry, { text: entry.text, language: entry.language }, view, { marked })));
}
