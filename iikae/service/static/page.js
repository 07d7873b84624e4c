import { call, hasKey, keepKey } from "./api.js";
import { columns, sentenceCase, wordsCard } from "./view.js";

const byId = (id) => document.getElementById(id);
const [form, sentence, results] = ["query", "sentence", "results"].map(byId);

let info = null;
let presetChosen = false;
let underway = new AbortController();

async function loadInfo() {
  info = await call("v1/info");
  const language = new Intl.DisplayNames("en", { type: "language" }).of(info.language);
  byId("corpus").textContent = `${info.sentences.toLocaleString("en")} ${language} sentences`;
  sentence.lang = info.language;
  if (!presetChosen) form.elements.preset.value = info.preset;
  byId("target").replaceChildren(...info.translates_into.map((code) => new Option(code)));
  byId("target-option").hidden = info.translates_into.length < 2;
  byId("unlock").hidden = true;
}

async function ask(preset, text, nearest, signal) {
  const tags = byId("tags").value.split(/[,、，]/).map((tag) => tag.trim()).filter(Boolean);
  const body = { sentences: [text], preset, tags };
  const to = byId("target").value || null;
  // Only the list widens: under the paper's preset an open search would change the verdicts too.
  const wider = nearest && preset === "safe" ? { search: "open" } : {};
  const [retrieved, translation] = await Promise.all([
    call("v1/retrieve", { ...body, ...wider, top: byId("top").valueAsNumber, text_diff: true }, signal),
    info.translates && call("v1/translate", { ...body, to }, signal).then(
      (reply) => ({ ...reply.results[0], to }),
      (error) => ({ error: error.message }),
    ),
  ]);
  return { preset, retrieval: retrieved.results[0], translation, nearest: nearest || preset !== "safe" };
}

async function lookUp(nearest = false) {
  const text = sentence.value.trim();
  if (!text) return;
  underway.abort();
  const { signal } = (underway = new AbortController());
  results.ariaBusy = "true";
  try {
    if (!info) await loadInfo();
    const [analysis, ...answers] = await Promise.all([
      call("v1/analyze", { sentences: [text] }, signal),
      ...form.elements.preset.value.split(" ").map((preset) => ask(preset, text, nearest, signal)),
    ]);
    if (signal.aborted) return;
    const hadFocus = results.contains(document.activeElement);
    results.replaceChildren(
      wordsCard(analysis.results[0], info.language),
      columns(answers, info.language, () => lookUp(true)),
    );
    if (hadFocus) sentence.focus();
    byId("error").hidden = true;
    byId("announcement").textContent = answers
      .map(({ preset, retrieval }) => `${preset}: ${retrieval.substitute ?? "no substitute"}`).join("; ");
  } catch (error) {
    if (signal.aborted) return;
    results.replaceChildren();
    showError(error);
  }
  results.ariaBusy = "false";
}

function showError(error) {
  const locked = error.status === 401;
  byId("error").textContent = locked ? "That is not the API key." : sentenceCase(error.message);
  byId("error").hidden = locked && !hasKey();
  if (locked) {
    byId("unlock").hidden = false;
    byId("key").select();
    byId("key").focus();
  }
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  lookUp();
});

form.addEventListener("change", (event) => {
  presetChosen ||= event.target.name === "preset";
  if (event.target !== sentence) form.requestSubmit();
});

sentence.addEventListener("keydown", (event) => {
  // This Enter may only confirm an IME's conversion. Safari ends the composition first, and tells by the code 229.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  form.requestSubmit();
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey) return;
  if (event.target.matches("textarea, input:not([type=radio])")) return;
  event.preventDefault();
  sentence.focus();
  sentence.select();
});

byId("unlock").addEventListener("submit", async (event) => {
  event.preventDefault();
  keepKey(byId("key").value.trim());
  try {
    await loadInfo();
  } catch (error) {
    return showError(error);
  }
  byId("key").value = "";
  byId("error").hidden = true;
  sentence.focus();
  lookUp();
});

loadInfo().catch(showError);
