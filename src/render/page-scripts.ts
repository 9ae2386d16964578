// JavaScript that runs inside the page. It is kept as text so that no build step can add helpers that the page lacks.

/** A page's timers up to this long are waited for, and a page that never comes to rest is left this long after its last response. */
export const LINGER = 3000;

/** Runs before the page's own scripts, and keeps track of what they may still do. */
export const WATCH = `{
  const { setTimeout: set, clearTimeout: clear } = window;
  const now = performance.now.bind(performance);
  const timers = new Set();
  let changed = now();
  window.setTimeout = (callback, delay, ...values) => {
    const id = set(callback, delay, ...values);
    if (delay <= ${LINGER}) {
      timers.add(id);
      set(() => timers.delete(id), delay);
    }
    return id;
  };
  window.clearTimeout = (id) => {
    timers.delete(id);
    clear(id);
  };
  new MutationObserver(() => { changed = now(); }).observe(document, { subtree: true, childList: true, characterData: true });
  const calm = () => (document.readyState === 'complete' && timers.size === 0 && document.body?.innerText.trim() ? now() - changed : 0);
  Object.defineProperty(window, Symbol.for('dragline.calm'), { value: calm });
}`;

/** For how many milliseconds the page has been loaded, with some text, unchanged, and with no timer about to fire. */
export const CALM = `window[Symbol.for('dragline.calm')]?.() ?? ${LINGER}`;

/**
 * The page as it is shown, in HTML that reads the same without a browser: shadow trees take their hosts' places,
 * the encoding is UTF-8, and relative links still lead where they did after a script changed the address.
 * The items that went as the page was scrolled or clicked are back in their lists, and other `links` that it had are at its end.
 */
export function snapshotScript(options: { url: string; movedTo: string | null; links: string[]; maxSize: number }): string {
  return `(({ url, movedTo, links, maxSize }) => {
    const inert = document.implementation.createHTMLDocument();
    const copy = (node, parent) => {
      if (node.matches?.('noscript, meta[charset], meta[http-equiv=content-type i]')) return;
      for (const item of globalThis.hand?.itemsBefore(node) ?? []) copy(item, parent);
      const twin = parent.appendChild(inert.importNode(node, node instanceof HTMLTemplateElement));
      const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
      for (const child of slotted.length > 0 ? slotted : (node.shadowRoot ?? node).childNodes) copy(child, twin);
      return twin;
    };
    const root = document.documentElement ? copy(document.documentElement, inert.createDocumentFragment()) : inert.documentElement;
    const putFirst = (tag, attributes) => {
      const element = inert.createElement(tag);
      for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
      (root.querySelector('head') ?? root).prepend(element);
    };
    if (links.length > 0) {
      const list = (root.querySelector('body') ?? root).appendChild(Object.assign(inert.createElement('nav'), { hidden: true }));
      for (const href of links) list.appendChild(inert.createElement('a')).setAttribute('href', href);
    }
    if (location.href.split('#')[0] !== url.split('#')[0]) putFirst('base', { href: document.baseURI });
    if (movedTo) putFirst('meta', { 'http-equiv': 'refresh', content: '0; url=' + movedTo });
    putFirst('meta', { charset: 'utf-8' });
    return ('<!DOCTYPE html>' + root.outerHTML).slice(0, maxSize);
  })(${JSON.stringify(options)})`;
}
