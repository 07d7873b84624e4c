// A look-up: the answer first, then each piece of the text with its own outcome and the stored sentences behind it.

import { call } from "./api.js";
import { button, counted, hint, make, quoted, sentenceCase } from "./dom.js";
import { addPair } from "./edits.js";
import { badge, entryRows, isInto } from "./entries.js";

const PRESETS = { safe: "By same meaning (safe)", paper: "By shared words (the paper): this may change the meaning" };
const ROUTES = {
  stored: ["good", "From the corpus"],
  adapted: ["good", "Adapted from a stored pair"],
  substitute: ["machine", "Machine translation of a stored wording"],
  tidied: ["machine", "Machine translation, after tidying"],
  direct: ["machine", "Machine translation"],
};
const opened = new Map();

const isFromCorpus = ({ translation, route }) => translation !== null && ROUTES[route][0] === "good";
const explained = (reason) =>
  sentenceCase(reason.replaceAll("the candidate", "the stored sentence").replaceAll("the input", "your text"));

export async function lookUp(view, show, signal) {
  if (!view.q) {
    return show(hint("iikae looks in the corpus for sentences that say the same as yours. Here you see what it "
      + "answers and why, and you can add what is missing."));
  }
  const presets = view.preset.split(" ");
  const columns = new Map(presets.map((preset) => [preset, make("div", {})]));
  const wordList = words(view);
  await Promise.all(presets.map(async (preset) => {
    for await (const answer of answers({ ...view, preset }, signal)) {
      columns.set(preset, column(answer, { ...view, preset }, presets.length > 1));
      show([make("div.columns", {}, [...columns.values()]), wordList], answer.whole.translation ?? "No translation");
    }
  }));
}

// What the corpus alone knows comes first, so that a slow engine never hides it.
async function* answers(view, signal) {
  const common = { preset: view.preset, lang: view.from, tags: view.tags, context: view.context };
  const ask = async (route, body) => (await call(`v1/${route}`, { ...common, ...body }, { signal })).results;
  const translated = async (useEngine) => {
    const log = view.isNew && useEngine === view.info.translates;
    const [whole] = await ask("translate", { sentences: [view.q], to: view.to, use_engine: useEngine, log });
    return { whole, pieces: whole.parts.length ? whole.parts : [whole] };
  };
  // Under the paper's preset an open search would change the verdicts too, not only the list.
  const search = view.similar && view.preset === "safe" ? "open" : null;
  const retrieved = (sentences, more) => ask("retrieve", { sentences, entries: true, log: false, ...more });
  const withMatches = async (answer) => {
    const texts = answer.pieces.map((piece) => piece.input.trim());
    const retrievals = await retrieved(texts, { top: view.top, text_diff: true, search });
    // An answer that was adapted, or taken from a longer text, rests on a pair that only an open search lists.
    const unlisted = retrievals.filter(({ substitute, matches }) => substitute !== null && !matches.length);
    const more = { top: Math.min(view.top, 3), text_diff: true, search: "open" };
    const similar = unlisted.length ? await retrieved(unlisted.map(({ input }) => input), more) : [];
    similar.forEach(({ matches }, place) => (unlisted[place].matches = matches));
    const nearest = async (text) => (await retrieved([text], { top: 10, search: "open", preset: "safe" }))[0].matches;
    return { ...answer, retrievals, nearest };
  };

  const stored = await withMatches(await translated(false));
  yield { ...stored, isWaiting: view.info.translates };
  if (!view.info.translates) return;
  try {
    yield await withMatches(await translated(true));
  } catch (error) {
    if (error.status === 401) throw error;
    yield { ...stored, fault: error.message };
  }
}

function column(answer, view, isTitled) {
  const { whole, pieces, retrievals, fault } = answer;
  const isOnePiece = pieces.length === 1;
  const isAnswered = (piece, place) => view.to === null ? retrievals[place].substitute !== null : isFromCorpus(piece);
  const share = `The corpus answers ${pieces.filter(isAnswered).length} of the ${pieces.length} parts of this text.`;
  const details = (piece, place) => matches(piece, retrievals[place], answer, view);
  return make("div.column", { "data-preset": view.preset },
    (isTitled || view.preset !== "safe") && make("h2", {}, PRESETS[view.preset]),
    fault && make("p.alert", { role: "alert" }, `No machine translation: ${fault}`),
    isOnePiece ? make("section.card.piece", {}, outcome(whole, retrievals[0], answer, view), details(whole, 0)) : [
      make("section.card.whole", {},
        whole.translation !== null && quoted("p.answer", view.to, whole.translation),
        make(whole.translation === null ? "p" : "p.note", {}, share),
        whole.translation !== null && whole.hard && make("p.fault", {}, "A part of it needs checking; see below.")),
      pieces.map((piece, place) => make("section.card.piece", {},
        quoted("h2", view.from, piece.input.trim()),
        outcome(piece, retrievals[place], answer, view),
        details(piece, place))),
    ]);
}

function outcome(piece, retrieval, answer, view) {
  const isTranslated = piece.translation !== null;
  const [kind, label] = isTranslated ? ROUTES[piece.route] : untranslated(piece, retrieval);
  const isReworded = isTranslated && kind === "machine" && piece.route !== "direct";
  const wording = isReworded ? piece.source : !isTranslated && retrieval.substitute;
  const swaps = retrieval.slots.map(({ input, stored }) => `“${input}” for “${stored}”`).join(", ");
  return make(`div.outcome.${kind}`, {},
    isTranslated && quoted("p.answer", view.to, piece.translation),
    make("p.route", {}, label, piece.identical && ", word for word"),
    wording && wording !== piece.input.trim()
      && make("p.wording", {}, isReworded ? "The engine was given: " : "In the corpus's words: ", quoted("span", view.from, wording)),
    swaps && piece.route !== "stored" && make("p.note", {}, `A stored wording fits with your ${swaps}.`),
    isTranslated && piece.hard && make("p.fault", {}, `Check this translation. ${explained(piece.reason.replace(/^hard: /, ""))}`),
    !isTranslated && answer.isWaiting && make("p.note.waiting", {}, "Waiting for the machine translation…"),
    !isTranslated && (piece.failed || retrieval.kind === "invalid") && make("p.fault", {}, sentenceCase(piece.reason)));
}

function untranslated(piece, retrieval) {
  if (retrieval.kind === "invalid") return ["none", "This cannot be looked up"];
  if (piece.alternatives.length > 1) return ["choice", "The corpus has rival translations, and none is preferred"];
  return ["none", retrieval.substitute === null ? "Not in the corpus" : "The corpus has the wording, but no translation"];
}

function matches(piece, retrieval, answer, view) {
  const text = retrieval.input;
  const translationOf = (match) => preferenceOf(match, view)?.rivals[0]?.text;
  const add = async () => {
    const found = await answer.nearest(text).catch(() => []); // A pair can be added without one to start from.
    const start = found.find(translationOf);
    const isOther = start && !start.accepted;
    addPair(view, text, isOther ? { text: start.text, translation: translationOf(start) } : null);
  };
  const canAdd = view.info.write && retrieval.kind !== "invalid";
  const listed = retrieval.matches;
  // With several pieces, their outcomes must stay in sight of each other.
  const list = folded(`${view.preset} ${text}`, answer.pieces.length === 1 || Boolean(view.similar),
    counted(listed.length, "stored sentence"),
    make("ol", {}, listed.map((found) => match(found, view))));
  return make("div.behind", {},
    canAdd && button("Add a pair", add, isFromCorpus(piece) ? "quiet" : "main"),
    listed.length ? list : make("p.note", {}, "No stored sentence to list"));
}

// What the user has opened or closed stays so when the results are drawn again, as they are after each change.
function folded(name, isOpen, summary, content) {
  const title = make("summary", {}, summary);
  const details = make("details", { open: opened.get(name) ?? isOpen ? "" : null }, title, content);
  title.addEventListener("click", () => opened.set(name, !details.open));
  return details;
}

const preferenceOf = ({ preferred }, { to }) =>
  preferred.find(({ language }) => language === to) ?? preferred.find((each) => isInto(to, each));

function match(found, view) {
  const { text, accepted, identical, reason, score, text_diff, entries } = found;
  const preference = preferenceOf(found, view);
  const hasRivals = preference?.rivals.length > 1;
  const options = { to: view.to, preference: hasRivals && preference };
  const isSafe = view.preset === "safe";
  const verdict = identical ? "The same text" : !accepted ? "Differs" : isSafe ? "Says the same" : "Close enough";
  return make("li.match", {},
    make("p", {}, quoted("span", view.from, text), badge(accepted ? "good" : "bad", verdict)),
    !accepted && make("p.note.why", {}, explained(reason)),
    make("ul", {}, entries.map((entry) => entryRows(entry, { text, language: view.from }, view, options))),
    hasRivals && make("p.note", {}, `${preference.text === null ? "None is preferred" : "Why"}: ${preference.why}`),
    !identical && differences(text_diff, score, view.from));
}

function differences(changes, score, lang) {
  const side = (name) => quoted("dd", lang, changes.map((each) =>
    each.op === "equal" || !each[name].trim() ? each[name] : make("mark", {}, each[name])));
  return make("details.differences", {},
    make("summary", {}, "Compare with yours"),
    make("dl", {}, make("dt", {}, "Yours"), side("input"), make("dt", {}, "Stored"), side("candidate")),
    make("p.note", {}, `The wording is ${Math.floor(score * 100)}% alike. Look-alikes can differ in meaning, and the reverse.`));
}

function words(view) {
  const list = make("ol", { lang: view.from });
  const details = make("details.words", {},
    make("summary", {}, "The words that iikae sees"),
    make("p.note", {}, "Words in bold carry the content. Under a word is the form that it is compared by."),
    list);
  details.addEventListener("toggle", async () => {
    try {
      const { results } = await call("v1/analyze", { sentences: [view.q], lang: view.from });
      list.replaceChildren(...results[0].words.map(({ surface, form, content }) =>
        make(content ? "li.content" : "li", {}, surface, form !== surface && make("small", {}, form))));
    } catch (error) {
      list.replaceChildren(make("li.fault", {}, sentenceCase(error.message)));
    }
  }, { once: true });
  return details;
}
