// Changes to the corpus: the form for a pair, and undoing. Each change ends in a "corpus-changed" event.

import { call } from "./api.js";
import { byId, languageName, make, quoted, sentenceCase, submitOnEnter } from "./dom.js";

const [dialog, source, target] = ["editor", "source", "target"].map(byId);
const undoable = [];
let save = null;

export function addPair(view, text, nearest) {
  let borrowed = nearest?.translation;
  const start = borrowed && [
    make("p.note", {}, "This starts from the nearest stored pair. Change the translation to fit."),
    quoted("p", view.from, nearest.text),
    quoted("p", view.to, borrowed),
  ];
  const tags = [...view.info.scope, ...view.tags];
  const note = [tags.length > 0 && `Tagged ${tags.join(", ")}.`, view.context && `For the context “${view.context}”.`];
  open({ title: "Add a pair", from: view.from, to: view.to, text, translation: borrowed ?? "", start, note, isNew: true });
  byId("known-tags").replaceChildren(...Object.keys(view.info.tags).map((tag) => new Option(tag)));
  save = () => {
    const translation = target.value.trim();
    if (translation === borrowed) {
      borrowed = null;
      throw new Error("this is still the translation of the other sentence. Save again if it fits this one too.");
    }
    const entry = {
      text: source.value,
      translations: translation ? [{ text: translation, language: view.to }] : [],
      tags: [byId("new-tag").value.trim()].filter(Boolean),
      context: view.context,
    };
    return change(`Added ${named(entry)}`, "v1/entries", { entries: [entry], tags: view.tags, lang: view.from });
  };
}

export function correct(entry, original, translation) {
  const [from, to] = [original.language, translation.language];
  open({ title: "Correct the translation", from, to, text: original.text, translation: translation.text });
  save = () => change(`Corrected ${named(translation)}`,
    `v1/entries/${entry.id}/correct`, { translation, text: target.value });
}

export const prefer = (entry, translation) =>
  change(`Preferred ${named(translation)}`, `v1/entries/${entry.id}/prefer`, { translation }).catch(showFailure);

export const remove = (entry, translation) =>
  change(`Removed ${named(translation ?? entry)}`, `v1/entries/${entry.id}/remove`, { translation }).catch(showFailure);

const named = ({ text }) => `“${[...text].slice(0, 40).join("")}${[...text].length > 40 ? "…" : ""}”`;

export function forgetChanges() {
  undoable.length = 0;
  byId("toast").hidden = true;
}

function open({ title, from, to, text, translation, start, note = [], isNew = false }) {
  byId("editor-title").textContent = title;
  byId("editor-start").replaceChildren(...(start || []));
  byId("source-label").textContent = from ? languageName(from) : "Sentence";
  byId("target-label").textContent = to ? languageName(to) : "Translation";
  Object.assign(source, { value: text, lang: from ?? "", dir: "auto", readOnly: !isNew });
  Object.assign(target, { value: translation, lang: to ?? "", dir: "auto", required: !isNew || to !== null });
  byId("new-tag").value = byId("editor-error").textContent = "";
  byId("new-tag-field").hidden = !isNew;
  byId("editor-note").textContent = note.filter(Boolean).join(" ");
  dialog.showModal();
  (text ? target : source).focus();
}

async function change(done, path, body) {
  byId("results").ariaBusy = "true"; // Its buttons are for the corpus as it was.
  const { undo } = await call(path, body).finally(() => (byId("results").ariaBusy = "false"));
  if (undo) undoable.push({ done, undo });
  report(done);
}

function report(message) {
  byId("done").textContent = message;
  byId("undo").hidden = undoable.length === 0;
  byId("toast").hidden = false;
  dispatchEvent(new Event("corpus-changed"));
}

const showFailure = (error) => report(`Nothing changed: ${error.message}`);

// A second click while the first is under way would repeat the change.
async function once(control, action) {
  if (control.disabled) return;
  control.disabled = true;
  await action().finally(() => (control.disabled = false));
}

byId("pair").addEventListener("submit", (event) => {
  event.preventDefault();
  once(byId("save"), async () => {
    try {
      await save();
      dialog.close();
    } catch (error) {
      byId("editor-error").textContent = sentenceCase(error.message);
    }
  });
});

byId("undo").addEventListener("click", () => once(byId("undo"), async () => {
  try {
    await call("v1/entries/undo", { undo: undoable.at(-1).undo });
    const undone = `Undone: ${undoable.pop().done}`;
    report(undoable.length ? `${undone} Next to undo: ${undoable.at(-1).done}` : undone);
  } catch (error) {
    if (error.status >= 400 && error.status < 429) undoable.pop(); // Trying again would not help.
    showFailure(error);
  }
}));

byId("cancel").addEventListener("click", () => dialog.close());
byId("dismiss").addEventListener("click", () => (byId("toast").hidden = true));
[source, target].forEach(submitOnEnter);
