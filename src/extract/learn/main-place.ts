// A value often stands on a page several times. Its main place is there on every page; a mention is there by chance, and may be of another thing.
import { type AnyNode, findElement, isTag, isText, parentElement, type Text, textNodes } from '../dom.ts';
import type { Target } from './targets.ts';
import { isFurniture } from './units.ts';

const ABOUT_OTHERS =
  /(^|[\s_-])(recent|recently|viewed|similar|also|recommend\w*|suggest\w*|upsells?|bundles?|reviews?|comments?|cart|basket)($|[\s_-])/i;
/** In runs of text: how far a page's top reaches below its heading, and how near two places are that count as one. */
const TOP = 40;
const NEAR = 10;
const COSTS = { aside: 4, further: 3 };

/** Whether a node is in a menu, a footer, a review, or among other things. */
export function isAside(node: AnyNode): boolean {
  for (let element = isTag(node) ? node : parentElement(node); element; element = parentElement(element)) {
    if (/^(main|body)$/.test(element.name)) break;
    // What holds the heading is the page's own, whatever it is called.
    if (ABOUT_OTHERS.test(`${element.attribs.class} ${element.attribs.id}`) && !findElement(element, ({ name }) => name === 'h1'))
      return true;
  }
  return isFurniture(node);
}

/** What a rule costs more for reading each of a value's places. `texts` are all those in the scope. */
export function placeCosts(targets: Target[], texts: Text[]): number[] {
  if (targets.length < 2) return [0];
  const indexOf = ({ node, attr }: Target): number =>
    attr || !(isText(node) || isTag(node)) ? -1 : texts.indexOf(isText(node) ? node : textNodes(node)[0]);
  const places = targets.map((target) => ({ target, index: indexOf(target), isAside: isAside(target.node) }));
  const mayBeMain = places.filter(({ target, index, isAside }) => index >= 0 && !isAside && !target.around);
  // A side column may come before the heading.
  const heading = texts.findIndex((text) =>
    [text.parent, text.parent?.parent].some((holder) => holder && isTag(holder) && holder.name === 'h1'),
  );
  const main = mayBeMain.find(({ index }) => index >= heading && index < heading + TOP) ?? mayBeMain[0];
  if (!main) return places.map(() => 0);
  return places.map(({ index, isAside }) => (isAside ? COSTS.aside : index > main.index + NEAR ? COSTS.further : 0));
}
