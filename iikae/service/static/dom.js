// Small helpers for the views. Strings only ever become text nodes.

export const byId = (id) => document.getElementById(id);

export function make(name, attributes, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) if (value != null) element.setAttribute(key, value);
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

export function button(label, action, kind = "quiet") {
  const element = make(`button.${kind}`, { type: "button" }, label);
  element.addEventListener("click", action);
  return element;
}

export const hint = (text) => make("p.hint", {}, text);
export const quoted = (name, lang, ...text) => make(`${name}.text`, { lang, dir: "auto" }, text);
export const sentenceCase = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

export function languageName(code) {
  try {
    return new Intl.DisplayNames("en", { type: "language" }).of(code);
  } catch {
    return code;
  }
}

// Enter submits, and Shift+Enter starts a new line.
export function submitOnEnter(field) {
  field.addEventListener("keydown", (event) => {
    // This Enter may only confirm an IME's conversion. Safari ends the composition first, and tells by the code 229.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    field.form.requestSubmit();
  });
}
