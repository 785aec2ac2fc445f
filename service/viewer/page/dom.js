// Elements are made only here, and strings enter them only as text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id Of an input or a select. */
export function field(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * Calls `show` only if `data` is not what the element shows already, so that a poll disturbs no
 * focus, selection or half-typed text.
 * @param {Element} element @param {unknown} data @param {() => void} show
 */
export function update(element, data, show) {
  const key = JSON.stringify(data);
  if (shown.get(element) === key) return;
  shown.set(element, key);
  show();
}

/**
 * @template T
 * @param {Element} parent @param {T[]} items @param {(item: T, i: number) => Node} render
 */
export function fill(parent, items, render) {
  update(parent, items, () => {
    const controls = () => [
      .../** @type {NodeListOf<HTMLElement>} */ (parent.querySelectorAll("button, input")),
    ];
    const focused = controls().findIndex((control) => control.matches(":focus"));
    parent.replaceChildren(...items.map(render));
    if (focused < 0) return;
    // The keyboard keeps its place. A list that has emptied hands it to the control before.
    const before = parent.previousElementSibling?.querySelector("input");
    (controls()[focused] ?? controls().at(-1) ?? before)?.focus();
  });
}

/** @param {Element} element @param {string} text */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {Element} select
 * @param {string[]} values
 * @param {string} chosen Offered even if it is not one of `values`.
 * @param {Map<string, string>} labels
 */
export function offer(select, values, chosen, labels = new Map()) {
  const all = values.includes(chosen) ? values : [...values, chosen];
  const options = all.map((value) => [value, labels.get(value) ?? value]);
  fill(select, options, ([value, label]) => make("option", { value }, label));
  /** @type {HTMLSelectElement} */ (select).value = chosen;
}
