// Stored entries, with the buttons that change them.

import { button, make, quoted } from "./dom.js";
import { correct, prefer, remove } from "./edits.js";

const covers = (one, other) => `${one}-`.startsWith(`${other}-`) || `${other}-`.startsWith(`${one}-`);
export const isInto = (to, { language }) => !to || !language || covers(to, language);

// A row for each translation of `source`, one of the entry's texts. Where several compete, `preference` says which is used.
export function entryRows(entry, source, view, { to = null, marked = (text) => text, preference } = {}) {
  const texts = [{ text: entry.text, language: entry.language }, ...entry.translations];
  const others = texts.filter(({ language }) => language !== source.language);
  const editable = view.info.write;
  // Removing a pair takes away as little as leaves every other pair of the entry whole.
  const removal = (translation) => others.length > 1 ? translation : texts.length > 2 ? source : undefined;
  const rows = others.filter((translation) => isInto(to, translation)).map((translation) => {
    const isPreferred = preference?.text === translation.text;
    return row(
      [quoted("span", translation.language, marked(translation.text)), isPreferred && badge("good", "Preferred")],
      entry,
      editable && [
        preference && !isPreferred && button("Prefer", () => prefer(entry, translation)),
        button("Correct", () => correct(entry, source, translation)),
        button("Remove", () => remove(entry, removal(translation))),
      ]);
  });
  if (rows.length) return rows;
  const note = others.length ? "Translated into other languages only" : "No translation stored";
  const isRemovable = editable && !others.length;
  return row(make("span.note", {}, note), entry, isRemovable && button("Remove", () => remove(entry)));
}

export const badge = (kind, label) => make(`span.badge.${kind}`, {}, label);

function row(content, { tags, context, provenance, source }, buttons) {
  const [who, when] = [provenance.changed_by ?? provenance.created_by, provenance.changed ?? provenance.created];
  const day = when?.replace(/^(\d{4})-?(\d\d)-?(\d\d).*/, "$1-$2-$3");
  const origin = [context && `Context: ${context}`, who ?? source.split(/[\\/]/).at(-1), day];
  return make("li.stored", {},
    make("div", {},
      make("p", {}, content),
      make("p.note", {}, tags.map((tag) => make("span.tag", {}, tag)), origin.filter(Boolean).join(" · "))),
    buttons && make("div.buttons", {}, buttons));
}
