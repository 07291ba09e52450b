// Builds elements. Text only ever becomes text nodes, so the app's labels cannot become markup.

/**
 * Spells out control characters, and those that reverse the direction of what follows.
 * @param {string} text
 */
function printable(text) {
  return text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, character => {
    const code = character.codePointAt(0) || 0;
    return code < 0x80 ? `\\x${code.toString(16).padStart(2, '0')}`
                       : `\\u${code.toString(16).padStart(4, '0')}`;
  });
}

/**
 * Replaces the children of `parent`.
 * @template {Element} T
 * @param {T} parent
 * @param {Child[]} children
 */
function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) {
    if (child) parent.append(typeof child === 'string' ? printable(child) : child);
  }
  return parent;
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 */
function withAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, printable(String(value)));
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {Child[]} children
 */
function html(tag, classes, ...children) {
  const element = document.createElement(tag);
  if (classes) element.className = classes;
  return fill(element, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  return fill(withAttributes(element, attributes), children);
}

/**
 * @param {string} classes
 * @param {() => void} action
 * @param {Child[]} children
 */
function button(classes, action, ...children) {
  const element = html('button', classes, ...children);
  element.type = 'button';
  element.addEventListener('click', action);
  return element;
}

/**
 * Buttons of which one is pressed; at the start, the first.
 * @param {{content: Child[], choose: () => void}[]} choices
 */
function choiceButtons(choices) {
  /** @type {HTMLButtonElement[]} */
  const buttons = choices.map((choice, index) => button('', () => {
    press(index);
    choice.choose();
  }, ...choice.content));
  /** @param {number} index */
  const press = index =>
    buttons.forEach((each, i) => each.setAttribute('aria-pressed', String(i === index)));
  press(0);
  return buttons;
}

/**
 * @param {string} id
 * @param {string} title
 * @param {Child[]} besideTitle
 * @param {Child[]} children
 */
function section(id, title, besideTitle, ...children) {
  const heading = html('div', 'heading', html('h2', '', title), ...besideTitle);
  return withAttributes(html('section', '', heading, ...children), {id, 'aria-label': title});
}

/** @param {string} text */
const hint = text => html('span', 'muted small', text);

/** @param {[string, string][]} entries the classes of each swatch, and its meaning */
function legend(entries) {
  return html('ul', 'legend', ...entries.map(
    ([classes, meaning]) => html('li', '', html('span', `swatch ${classes}`), meaning)));
}

/** @param {[Child, Child][]} entries names and values; those without a value are left out */
function factList(entries) {
  return html('dl', 'facts', ...entries.filter(([, value]) => value)
    .flatMap(([name, value]) => [html('dt', '', name), html('dd', '', value)]));
}

/**
 * Lets the arrow keys, Home, End, Page Up and Page Down move through `count` items.
 * @param {HTMLElement} element
 * @param {number} count
 * @param {() => number} current
 * @param {(index: number) => void} select
 */
function stepWithKeys(element, count, current, select) {
  const page = Math.ceil(count / 10);
  const steps = new Map(Object.entries(
    {ArrowLeft: -1, ArrowRight: 1, PageUp: -page, PageDown: page, Home: -count, End: count}));
  element.tabIndex = 0;
  element.addEventListener('keydown', event => {
    const step = steps.get(event.key);
    if (!step || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    select(clamp(current() + step, 0, count - 1));
  });
}
