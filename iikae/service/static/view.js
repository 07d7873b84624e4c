// Turns results into elements. Strings only ever become text nodes.

function make(name, attributes, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) if (value != null) element.setAttribute(key, value);
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

const PRESETS = {
  safe: ["Safe", "accepts only the same meaning"],
  paper: ["Paper", "Shimohata et al. (2004); may change the meaning"],
};

export const sentenceCase = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function wordsCard({ words, reason }, lang) {
  const legend = make("span.legend", {}, make("span.content", {}, "content"), make("span.function", {}, "function"));
  const items = words.map(({ surface, form, content }) => {
    const kind = content ? "content" : "function";
    const normalised = form !== surface && make("small", {}, form);
    return make(`li.${kind}`, { title: `${kind} word` }, make("span", {}, surface), normalised);
  });
  return make("section.card.words", {},
    make("div.heading", {}, make("h2", {}, "Words"), legend),
    items.length ? make("ol", { lang }, items) : make("p.note", {}, sentenceCase(reason ?? "no words")));
}

export function columns(answers, lang, showNearest) {
  return make("div.columns", {}, answers.map((answer) => column(answer, lang, showNearest)));
}

function column({ preset, retrieval, translation, nearest }, lang, showNearest) {
  const [title, about] = PRESETS[preset];
  return make("section.card.column", { "data-preset": preset },
    make("div.heading", {}, make("h2", {}, title), make("span.note", {}, about)),
    verdict(retrieval, lang),
    translation && translations(translation),
    matches(retrieval, lang, nearest, showNearest));
}

function verdict({ substitute, reason }, lang) {
  const found = substitute !== null;
  return make(found ? "div.verdict.accepted" : "div.verdict", {},
    make("h3", {}, found ? "Substitute" : "No substitute"),
    found && make("p.text", { lang }, substitute),
    make("p.note", {}, sentenceCase(reason)));
}

function translations({ error, to, translation, original_translation, reason }) {
  const row = (label, text) => [
    make("dt", {}, label),
    text === null ? make("dd.note", {}, "no translation") : make("dd", { lang: to }, text),
  ];
  return make("div.translation", {},
    make("div.heading", {}, make("h3", {}, "Translation")),
    !error && make("dl", {}, row("Without pre-editing", original_translation), row("With pre-editing", translation)),
    make(error ? "p.note.fault" : "p.note", {}, sentenceCase(error ?? reason)));
}

function matches(retrieval, lang, nearest, showNearest) {
  const legend = make("span.legend", {}, make("ins", {}, "only in the match"), make("del", {}, "only in yours"));
  const listed = [retrieval, ...retrieval.parts].filter((each) => each.matches.length).flatMap((each) => [
    each !== retrieval && make("p.note.part", {}, "For ", make("span", { lang }, each.input)),
    make("ol", {}, each.matches.map((found) => match(found, lang))),
  ]);
  const widen = !nearest && retrieval.substitute === null && retrieval.kind !== "invalid"
    && make("button.quiet", { type: "button" }, "Show the nearest sentences");
  if (widen) widen.addEventListener("click", showNearest);
  return make("div.matches", {},
    make("div.heading", {}, make("h3", {}, "Matches"), listed.length > 0 && legend),
    listed.length ? listed : make("p.note", {}, "None."),
    widen);
}

function match({ score, accepted, reason, missing, text_diff, translations, metadata }, lang) {
  const marked = text_diff.flatMap(({ op, input, candidate }) => op === "equal" ? [candidate] : [
    input.trim() && make("del", {}, input),
    candidate.trim() ? make("ins", {}, candidate) : candidate,
  ]);
  const shown = (score < 1 ? Math.min(score, 0.99) : 1).toFixed(2);
  return make(accepted ? "li.match.accepted" : "li.match", {},
    make("p.text", { lang }, marked),
    make("p.score", {}, make("meter", { value: score, "aria-label": "score" }), shown),
    translations.map(({ text, language }) => make("p.stored", { lang: language }, text)),
    make("p.note", {},
      make("span.badge", {}, accepted ? "accepted" : "refused"),
      sentenceCase(reason),
      missing.length > 0 && [" · missing: ", make("span", { lang }, missing.join(", "))],
      metadata.tags.map((tag) => make("span.tag", {}, tag))));
}
