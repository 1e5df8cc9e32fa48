// Making one piece of the page look like another, keeping nodes so that focus and typing survive.

/** Rows are told apart by `id` or `data-key`. Other nodes are taken in order, by their kind. */
const keyOf = (node) => `${node.nodeName} ${node.getAttribute?.("id") ?? node.dataset?.key ?? ""}`;

/** @param {Node} old @param {Node} fresh Its nodes are used up. */
export function patch(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.hasAttribute("data-keep") || old.isEqualNode(fresh)) return;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === "open") continue; // The visitor decides what is folded.
    const value = fresh.getAttribute(name);
    if (value === null) old.removeAttribute(name);
    else if (value !== old.getAttribute(name)) old.setAttribute(name, value);
  }
  patchChildren(old, fresh);
}

function patchChildren(old, fresh) {
  const unused = new Map();
  for (const child of old.childNodes) {
    if (!unused.has(keyOf(child))) unused.set(keyOf(child), []);
    unused.get(keyOf(child)).push(child);
  }
  const wanted = [...fresh.childNodes].map((child) => {
    const kept = unused.get(keyOf(child))?.shift();
    if (kept) patch(kept, child);
    return kept ?? child;
  });
  for (const extra of [...unused.values()].flat()) extra.remove();
  arrange(old, wanted);
}

/** A node that is moved loses its focus and its scroll, so text moves round elements. */
function arrange(parent, wanted) {
  const elements = wanted.filter((node) => node.nodeType === Node.ELEMENT_NODE);
  let next = parent.firstElementChild;
  for (const element of elements) {
    if (element === next || element.contains(document.activeElement)) {
      next = element.nextElementSibling;
    } else parent.insertBefore(element, next);
  }
  let following = null;
  for (const node of wanted.reverse()) {
    const placed = node.parentNode === parent && node.nextSibling === following;
    if (!placed && node.nodeType !== Node.ELEMENT_NODE) parent.insertBefore(node, following);
    following = node;
  }
}
