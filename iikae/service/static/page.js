// The controls write to the address, and the address decides what is shown.

import { addressWith, readAddress } from "./address.js";
import { call, forgetKey, hasKey, keepKey } from "./api.js";
import { button, byId, counted, hint, languageName, sentenceCase, submitOnEnter } from "./dom.js";
import { forgetChanges } from "./edits.js";
import { gaps } from "./gaps.js";
import { lookUp } from "./look-up.js";
import { search } from "./search.js";

const VIEWS = { "look-up": lookUp, search, gaps };
const MOST_TAGS = 500;
const [sentence, results] = ["sentence", "results"].map(byId);

let info = null;
let underway = new AbortController();

function go(changes, isNew = false) {
  const address = addressWith(changes);
  if (address !== (location.hash || "#")) history.pushState(null, "", address);
  render({ isNew });
}

// `isNew` marks a text that was just entered, which alone is worth a place in the hit log.
async function render({ isNew = false, keepResults = false } = {}) {
  underway.abort();
  const { signal } = (underway = new AbortController());
  const show = (content, announcement = "") => {
    if (signal.aborted) return;
    const hadFocus = results.contains(document.activeElement);
    results.replaceChildren(...[content].flat());
    results.ariaBusy = "false";
    if (hadFocus) results.focus({ preventScroll: true });
    byId("announcement").textContent = announcement;
  };
  byId("error").hidden = true;
  if (!keepResults) results.replaceChildren(hint("Looking…"));
  results.ariaBusy = "true";
  try {
    const counting = loadInfo();
    if (info) counting.catch(() => {}); // The view's own request reports the fault.
    else await counting;
    if (signal.aborted) return;
    const view = currentView();
    if (!keepResults) fillControls(view);
    await VIEWS[view.view]({ ...view, isNew }, show, signal);
  } catch (error) {
    if (signal.aborted) return;
    show([]);
    if (error.status === 401) return lock(hasKey() ? "The service no longer takes this key." : "");
    byId("error").textContent = sentenceCase(error.message);
    byId("error").hidden = false;
  }
}

function currentView() {
  const address = readAddress();
  const named = address.from && { from: address.from, to: address.to || null };
  return {
    ...address,
    ...(named || info.directions[0]),
    view: Object.hasOwn(VIEWS, address.view) ? address.view : "look-up",
    preset: address.preset || info.preset,
    top: Number(address.top),
    info,
  };
}

async function loadInfo(key) {
  info = await call("v1/info", undefined, { key });
  const access = [info.scope.join(", "), !info.write && "read-only"].filter(Boolean);
  byId("corpus").textContent = [counted(info.entries, "entry", "entries"), ...access].join(" · ");
  byId("lock").hidden = !hasKey() && !key;
  fillLists(currentView());
}

// A list is rebuilt only when it differs, since that would close it under the user's hand.
function offer(select, options, value) {
  const offered = JSON.stringify(options);
  if (select.dataset.offered !== offered) select.replaceChildren(...options.map((each) => new Option(...each)));
  select.dataset.offered = offered;
  select.value = value;
}

function fillLists(view) {
  const direction = ({ from, to }) => [[from, to].filter(Boolean).map(languageName).join(" → "), `${from} ${to ?? ""}`];
  offer(byId("direction"), [...new Map([...info.directions, view].map(direction))], direction(view)[1]);
  const tags = Object.entries(info.tags).filter(([tag]) => !view.tags.includes(tag) && !info.scope.includes(tag));
  const commonest = tags.sort((one, other) => other[1] - one[1]).slice(0, MOST_TAGS).sort();
  const listed = commonest.map(([tag, count]) => [`${tag} (${count.toLocaleString("en")})`, tag]);
  offer(byId("tag"), [[view.tags.length ? "And the tag…" : "Any tag", ""], ...listed], "");
  byId("tag").hidden = !tags.length;
}

function fillControls(view) {
  const wasHidden = byId("desk").hidden || byId(view.view).hidden;
  byId("desk").hidden = false;
  for (const link of document.querySelectorAll("nav a")) {
    link.href = addressWith({ view: link.dataset.view });
    link.ariaCurrent = link.dataset.view === view.view ? "page" : null;
    byId(link.dataset.view).hidden = link.dataset.view !== view.view;
  }
  fillLists(view);
  byId("chosen-tags").replaceChildren(...view.tags.map((tag) => {
    const chip = button(`${tag} ✕`, () => go({ tags: view.tags.filter((other) => other !== tag) }), "chip");
    return Object.assign(chip, { ariaLabel: `Stop limiting to ${tag}` });
  }));
  sentence.lang = byId("inputs").lang = view.from;
  if (sentence.value.trim() !== view.q) sentence.value = view.q;
  byId("words").value = view.find;
  byId("similar").checked = Boolean(view.similar);
  byId("preset").value = view.preset;
  byId("context").value = view.context;
  offer(byId("top"), [...new Set([3, 5, 10, 30, view.top])].map((top) => [`${top} sentences`, top]), view.top);
  if (wasHidden) byId(view.view).elements[0].focus();
}

function lock(message) {
  forgetKey();
  forgetChanges();
  underway.abort();
  info = null;
  results.replaceChildren();
  byId("desk").hidden = byId("lock").hidden = true;
  byId("corpus").textContent = byId("inputs").value = "";
  byId("unlock").hidden = false;
  byId("key-error").textContent = message;
  byId("key").focus();
}

function onSubmit(id, action) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

const typed = () => ({ q: sentence.value.trim(), find: byId("words").value.trim() });
const onChange = (id, changes) => byId(id).addEventListener("change", ({ target }) => go({ ...typed(), ...changes(target) }));

onSubmit("look-up", () => go(typed(), true));
onSubmit("search", () => go(typed()));
onSubmit("gaps", render);
onChange("direction", ({ value }) => ({ from: value.split(" ")[0], to: value.split(" ")[1] }));
onChange("tag", ({ value }) => ({ tags: [...readAddress().tags, value] }));
onChange("similar", ({ checked }) => ({ similar: checked ? "1" : "" }));
for (const id of ["preset", "top", "context"]) onChange(id, ({ value }) => ({ [id]: value }));
for (const [id, name] of [["sentence", "q"], ["words", "find"]]) {
  byId(id).addEventListener("input", ({ target }) => !target.value.trim() && readAddress()[name] && go({ [name]: "" }));
}
submitOnEnter(sentence);

onSubmit("unlock", async () => {
  const key = byId("key").value.trim();
  try {
    if (!/^[!-~]+$/.test(key)) throw new Error("a key has only ASCII letters, digits and signs.");
    await loadInfo(key);
  } catch (error) {
    byId("key-error").textContent = error.status === 401 ? "That is not a key of this service." : sentenceCase(error.message);
    return byId("key").select();
  }
  keepKey(key);
  byId("key").value = "";
  byId("unlock").hidden = true;
  render();
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || !info || byId("editor").open) return;
  if (event.target.matches("textarea, select, input:not([type=checkbox])")) return;
  event.preventDefault();
  const [field] = byId(currentView().view).elements;
  field.focus();
  field.select();
});

byId("lock").addEventListener("click", () => lock(""));
addEventListener("popstate", () => render());
addEventListener("corpus-changed", () => render({ keepResults: true }));
addEventListener("focus", () => info && loadInfo().catch(() => {}));
render();
