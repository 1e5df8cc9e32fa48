/** @typedef {Node | string | number | null | undefined | false | Child[]} Child */

/** @param {string} id @returns {any} */
export const byId = (id) => document.getElementById(id);

/** What the server put into a `json_script`. @param {string} id */
export const embedded = (id) => JSON.parse(byId(id).textContent);

/** Safari has `checkVisibility()` only from 17.4. @param {Element} element */
export const isShown = (element) => element.getClientRects().length > 0;

/** Strings become text nodes, so nothing that a player wrote can be markup. */
function nodes(children) {
  return children
    .flat(Number.POSITIVE_INFINITY)
    .filter((child) => child || child === 0)
    .map((child) => (child instanceof Node ? child : new Text(String(child))));
}

/**
 * @param {string} selector A tag and classes, such as "li.seat".
 * @param {Record<string, any>} attributes False and null are left out; "--x" is a CSS property.
 * @param {...Child} children
 */
export function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) continue;
    if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...nodes(children));
  return element;
}

/** Words for a screen reader alone. @param {string} text */
export const spoken = (text) => el("span.visually-hidden", {}, text);

/**
 * Give `parent` these children. An element stays while its tag and `data-key` do, so its focus
 * survives and its entrance is animated once.
 * @param {Element} parent @param {...Child} children
 */
export function show(parent, ...children) {
  const wanted = nodes(children);
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
  wanted.forEach((next, index) => {
    const present = parent.childNodes[index];
    if (!present) parent.append(next);
    else if (identity(present) !== identity(next)) present.replaceWith(next);
    else if (!present.isEqualNode(next)) update(present, next);
  });
}

const identity = (node) => `${node.nodeName} ${node.dataset?.key}`;

function update(present, next) {
  if (present instanceof Text) {
    present.data = next.data;
    return;
  }
  for (const name of present.getAttributeNames()) {
    if (name !== "style" && !next.hasAttribute(name)) present.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) {
    if (name !== "style") present.setAttribute(name, value);
  }
  show(present, [...next.childNodes]);
}

const MOST_LINES = 300;

/** Add to a scrolling list, following its end unless the reader has scrolled back. */
export function appendLines(list, lines) {
  if (!lines.length) return;
  const following = list.scrollHeight - list.scrollTop - list.clientHeight < 40;
  list.append(...lines);
  while (list.children.length > MOST_LINES) list.firstElementChild.remove();
  if (following) list.scrollTop = list.scrollHeight;
}
