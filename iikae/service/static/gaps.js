// What to add next: the most frequent wordings that the corpus cannot answer.

import { call } from "./api.js";
import { button, byId, counted, hint, make, quoted } from "./dom.js";
import { addPair } from "./edits.js";

export async function gaps(view, show, signal) {
  const pasted = byId("inputs").value.split("\n").filter((line) => line.trim());
  if (!pasted.length && !view.info.logs_hits) {
    return show(hint("Gaps are the wordings that come up most and that the corpus cannot translate. Paste some inputs "
      + "to find them. A service that is started with --log-hits finds them in its own traffic."));
  }
  const body = { sentences: pasted.length ? pasted : null, lang: view.from, to: view.to, tags: view.tags };
  const { results, inputs } = await call("v1/gaps", body, { signal });
  const among = counted(inputs, pasted.length ? "pasted input" : "recent request");
  const title = results.length ? `Most frequent gaps in ${among}` : `No gaps in ${among}`;
  show(make("section.card", {}, make("h2", {}, title), make("ol", {}, results.map((gap) => listed(gap, view)))), title);
}

function listed({ text, count, examples, nearest }, view) {
  const others = examples.filter((example) => example !== text);
  return make("li.gap", {},
    make("span.count", {}, `${count.toLocaleString("en")}×`),
    make("div", {},
      quoted("p", view.from, text),
      others.length > 0 && make("p.note", {}, "Said as: ", quoted("span", view.from, others.join(" / "))),
      nearest && make("p.note", {}, "Nearest stored: ", quoted("span", view.from, nearest.text),
        nearest.translation && [" → ", quoted("span", view.to, nearest.translation)])),
    view.info.write && button("Add a pair", () => addPair(view, text, nearest)));
}
