// This module finds and makes elements. Text only ever goes in as text.

/**
 * Returns the element of index.html that has the given id and type.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function control(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) {
    throw new TypeError(`the page has no ${type.name} with the id ${id}`);
  }
  return found;
}

/** @param {string} id */
export function element(id) {
  return control(id, HTMLElement);
}

/**
 * Sets an element's text. The same text is left alone, or a screen reader would say it again.
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  if (element(id).textContent !== text) {
    element(id).textContent = text;
  }
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {...(Node | string)} children
 */
export function create(tag, ...children) {
  const created = document.createElement(tag);
  created.append(...children);
  return created;
}

/**
 * Returns a radio button with its label.
 * @param {string} group
 * @param {string} value
 * @param {...(Node | string)} label
 */
export function choice(group, value, ...label) {
  const radio = Object.assign(create("input"), { type: "radio", name: group, value });
  return create("label", radio, ...label);
}

/**
 * Returns the value of the radio button that is checked within an element, or "".
 * @param {string} id
 */
export function chosenIn(id) {
  return [...element(id).querySelectorAll("input")].find((radio) => radio.checked)?.value ?? "";
}

/**
 * Checks the radio button within an element that has the given value.
 * @param {string} id
 * @param {string} value
 */
export function chooseIn(id, value) {
  for (const radio of element(id).querySelectorAll("input")) {
    radio.checked = radio.value === value;
  }
}
