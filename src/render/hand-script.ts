// JavaScript that scrolls and clicks inside the page, in a world that the page's own scripts cannot see. See also page-scripts.ts.

/** A longer way is scrolled in larger strides, so that a sweep takes about three seconds at most. */
const MOST_STRIDES = 80;
/** Boxes with a scroll bar of their own that are scrolled, besides the window: the largest. */
const MOST_BOXES = 3;
/** A clock or a counter changes one line. */
const FEWEST_NEW_LINES = 2;

const LOOKING = `
  const roots = (root = document) => [root, ...[...root.querySelectorAll('*')].flatMap(({ shadowRoot }) => (shadowRoot ? roots(shadowRoot) : []))];
  const all = (css) => roots().flatMap((root) => [...root.querySelectorAll(css)]);
  const isShown = (element) => element.checkVisibility({ visibilityProperty: true });
  const textsIn = (root) => {
    const [walker, texts] = [document.createTreeWalker(root, NodeFilter.SHOW_TEXT), []];
    while (walker.nextNode()) {
      const { data, parentElement: parent } = walker.currentNode;
      if (data.trim() && parent && !parent.matches('script, style, noscript')) texts.push({ line: data.trim(), parent });
    }
    return texts;
  };
  const shownLines = () => roots().flatMap(textsIn).flatMap(({ line, parent }) => (isShown(parent) ? line : []));
  const addresses = (css, name) => all(css).map((element) => element[name]).filter((url) => typeof url === 'string' && /^https?:/.test(url));
  const hrefs = () => addresses('a[href]', 'href');
`;

/** Whether a step has brought anything: a link, a picture, some text, or more lines than there ever were. */
const NEWS = `
  const seen = { links: new Set(), pictures: new Set(), lines: new Set(), mostLines: 0 };
  const addAll = (set, values) => {
    const before = set.size;
    for (const value of values) set.add(value);
    return set.size - before;
  };
  let newLinks = 0;
  const noteLinks = () => { newLinks += addAll(seen.links, hrefs()); };
  const look = () => {
    const lines = shownLines();
    noteLinks();
    const newPictures = addAll(seen.pictures, addresses('img[src]', 'src'));
    const newLines = addAll(seen.lines, lines);
    const isNew = newLinks > 0 || newPictures > 0 || newLines >= ${FEWEST_NEW_LINES} || lines.length > seen.mostLines;
    seen.mostLines = Math.max(seen.mostLines, lines.length);
    newLinks = 0;
    return { isNew, lines: lines.length };
  };
`;

/** Pagers and long lists take items away as they bring others. Those are kept, by their parents, to be written out with the page. */
const KEEPING = `
  const kept = new Map();
  let removed = [];
  const watcher = new MutationObserver((changes) => {
    for (const { target, removedNodes } of changes) {
      for (const node of removedNodes) if (node instanceof Element && !node.isConnected) removed.push([target, node.cloneNode(true)]);
    }
  });
  const shapeOf = (element) => element.tagName + ' ' + (element.classList[0] ?? '');
  const keepRemoved = () => {
    for (const [parent, element] of removed) kept.get(parent)?.push(element) ?? kept.set(parent, [element]);
  };
  const missingItems = () => {
    const present = new Map();
    const count = (lines) => lines.forEach((line) => present.set(line, (present.get(line) ?? 0) + 1));
    count(roots().flatMap(textsIn).map(({ line }) => line));
    const missing = new Map();
    for (const [parent, elements] of kept) {
      const shapes = new Set([...parent.children].map(shapeOf));
      const items = elements.filter((element) => {
        const lines = textsIn(element).map(({ line }) => line);
        const absent = lines.filter((line) => !present.has(line)).length;
        // A list that is drawn anew with more items has most of its old lines again. Labels that every item has say nothing of that.
        const drawnAgain = lines.filter((line) => present.get(line) === 1).length;
        const isMissing = parent.isConnected && shapes.has(shapeOf(element)) && absent > 0 && absent >= drawnAgain - 1;
        if (isMissing) count(lines);
        return isMissing;
      });
      if (items.length > 0) missing.set([...parent.children].find((child) => shapeOf(child) === shapeOf(items[0])), items);
    }
    return { missing, lostLines: [...seen.lines].filter((line) => !present.has(line)).length };
  };
`;

const SCROLLING = `
  const drawn = () => new Promise((resolve) => { requestAnimationFrame(() => setTimeout(resolve)); setTimeout(resolve, 100); });
  const hasScrollBar = (box) => box.scrollHeight > box.clientHeight + 1 && box.clientHeight >= 100 && /auto|scroll/.test(getComputedStyle(box).overflowY);
  const area = (box) => box.clientWidth * box.clientHeight;
  const boxes = () => all('body, body *, :host *').filter(hasScrollBar).sort((a, b) => area(b) - area(a)).slice(0, ${MOST_BOXES});
  // What a page loads on sight must be in view for a frame, so the way to the end is gone in strides.
  const sweep = async (box) => {
    const end = box.scrollHeight - box.clientHeight;
    // The end of a list that has grown only a little is seen anew only if it has been out of view.
    const start = Math.max(0, box.scrollTop - 2 * box.clientHeight);
    const stride = Math.max(0.9 * box.clientHeight, (end - start) / ${MOST_STRIDES});
    for (let top = start; end > 0 && top < end + stride; top += stride) {
      box.scrollTo({ top, behavior: 'instant' });
      await drawn();
      noteLinks();
    }
    return box.scrollTop > 0;
  };
  const scroll = async () => {
    let moved = false;
    for (const box of new Set([document.scrollingElement ?? document.documentElement, ...boxes()])) moved = (await sweep(box)) || moved;
    if (!moved) document.dispatchEvent(new Event('scroll', { bubbles: true }));
    return moved;
  };
`;

const CLICKING = `
  const buttons = (css) => all(css).filter((button) => isShown(button) && !button.matches(':disabled, [aria-disabled=true], [aria-expanded=true]'));
  let lastClicked = null;
  const press = (button) => {
    if (!button?.isConnected) return false;
    lastClicked = button;
    button.scrollIntoView({ block: 'center', behavior: 'instant' });
    for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']) {
      button.dispatchEvent(new PointerEvent(type, { bubbles: true, cancelable: true, composed: true, view: window }));
    }
    return true;
  };
`;

/** Defines `hand`, whose methods `Hand` calls. */
export const HAND = `globalThis.hand = (() => {
  ${LOOKING}${NEWS}${KEEPING}${SCROLLING}${CLICKING}
  let missing = new Map();
  return {
    isSelector: (css) => { try { return document.createDocumentFragment().querySelector(css) === null; } catch { return false; } },
    has: (css) => all(css).length > 0,
    begin() {
      for (const root of roots()) watcher.observe(root, { childList: true, subtree: true });
      return look();
    },
    look() {
      const news = look();
      if (news.isNew) keepRemoved();
      removed = [];
      return news;
    },
    scroll,
    buttons: (css) => buttons(css).length,
    click: (css, index) => press(buttons(css)[index]),
    clickAgain: () => press(lastClicked),
    end() {
      watcher.disconnect();
      const found = missingItems();
      const present = new Set(hrefs());
      for (const item of [...found.missing.values()].flat()) for (const { href } of [item, ...item.querySelectorAll('a[href]')]) present.add(href);
      missing = found.missing;
      return { lostLines: found.lostLines, lostLinks: [...seen.links].filter((href) => !present.has(href)) };
    },
    itemsBefore: (node) => missing.get(node) ?? [],
  };
})(), null`;
