// Ways to name an element in CSS, each with a cost: how likely it is to fail on the site's other pages.

import { longPattern } from '../../base/long-pattern.ts';
import { childElements, type Element, nameSet, neighbourOf, type ParentNode, parentElement } from '../dom.ts';

export interface Selector {
  css: string;
  cost: number;
}

const IDENTIFIER = /^[A-Za-z_][\w-]*$/;
/** Numbers and hashes name one page's item or one build's style sheet. */
const GENERATED = /\d{3}|[-_]\d+$|^(css|sc|jsx|svelte)-|(?=[a-z]*\d[a-z]+\d)[a-z\d]{5}/i;
const STATE = /^(active|selected|current|odd|even|first|last|open|on|off|hover|hidden|new|sale|featured|(is|has)-.*)$/i;
const LOOKS = longPattern('i')`
  ^(left|right|center|clear\w*|row|col\w*(-.*)?|container|wrap\w*|inner|bold|small|large|red|gr[ae]y|flex|grid|block|inline|
  absolute|relative|group|truncate|muted|tiny|notranslate|(text|font|leading|items|justify|gap|space|border|rounded|transition|
  tracking|line|max|min|sr|no|u|float|pull|bg|[mpwhd][trblxy]?)-.*)$`;
const HOOKS = ['itemprop', 'property', 'data-testid', 'data-test', 'data-field', 'data-label', 'name', 'rel'];
const TELLING_TAGS = nameSet('h1 title time address main article');
export const LONGEST_COUNTED = 100;
const ANCHORS_TRIED = 6;

export function stableClasses(element: Element): string[] {
  return (element.attribs.class?.match(/\S+/g) ?? [])
    .filter((name) => IDENTIFIER.test(name) && !GENERATED.test(name) && !STATE.test(name))
    .slice(0, 8);
}

export const meaningfulClasses = (element: Element): string[] => stableClasses(element).filter((name) => !LOOKS.test(name));
export const tagOf = ({ name }: Element): string => (IDENTIFIER.test(name) ? name : '*');

/** The element's own names, the cheapest first. */
export function stepsFor(element: Element): Selector[] {
  const tag = tagOf(element);
  const { id = '' } = element.attribs;
  const hooks = HOOKS.filter((hook) => /^[\w :.-]{1,40}$/.test(element.attribs[hook] ?? '') && !GENERATED.test(element.attribs[hook]));
  const classes = meaningfulClasses(element);
  // Where a link leads says what its text is: an author, a genre, a brand.
  const section = /^(?:https?:\/\/[^/]+)?(\/[a-z_-]{1,20}\/)./i.exec(element.attribs.href ?? '')?.[1];
  return [
    ...(section ? [{ css: `${tag}[href*="${section}"]`, cost: 2 }] : []),
    ...hooks.map((hook) => ({ css: `${tag}[${hook}="${element.attribs[hook]}"]`, cost: hook === 'rel' ? 1.5 : 0.8 })),
    ...(IDENTIFIER.test(id) ? [{ css: `#${id}`, cost: GENERATED.test(id) ? 3.5 : 1 }] : []),
    ...stableClasses(element).map((name) => ({ css: `${tag}.${name}`, cost: LOOKS.test(name) ? 2.5 : 1.2 })),
    ...(classes.length > 1 ? [{ css: `${tag}.${classes.slice(0, 3).join('.')}`, cost: 1.6 }] : []),
    { css: tag, cost: TELLING_TAGS.has(tag) ? 1.2 : /^h\d$/.test(tag) ? 2 : 3 },
  ].sort((a, b) => a.cost - b.cost);
}

function positionOf(element: Element): string {
  const twins = element.parent ? childElements(element.parent).filter(({ name }) => name === element.name) : [];
  // No position holds in a long list, and counting there takes quadratic time.
  return twins.length > 1 && twins.length <= LONGEST_COUNTED
    ? `${tagOf(element)}:nth-of-type(${twins.indexOf(element) + 1})`
    : tagOf(element);
}

/** The element's own names, and the same after its neighbour's. */
function localSelectors(element: Element): Selector[] {
  const own = stepsFor(element);
  const neighbour = neighbourOf(element, 'prev');
  const beside = (neighbour ? stepsFor(neighbour).slice(0, 2) : []).map((step) => ({
    css: `${step.css} + ${own[0].css}`,
    cost: step.cost + 1.8,
  }));
  return [...own, ...beside];
}

/** Selectors that match `element` when the search starts at `scope`, among other elements perhaps. */
export function selectorsFor(element: Element, scope: ParentNode): Selector[] {
  if (element === scope) return [{ css: '', cost: 1 }];
  const own = localSelectors(element);
  const selectors = [...own];
  let [path, positions] = [stepsFor(element)[0].css, positionOf(element)];
  let depth = 0;
  for (let above = parentElement(element); above; above = parentElement(above), depth++) {
    const anchors = above === scope ? [{ css: ':scope', cost: 1.5 }] : localSelectors(above).filter(({ cost }, i) => i < 3 || cost > 3);
    const counted = positions.split(':nth').length - 1;
    for (const anchor of anchors) {
      const cost = anchor.cost + 0.15 * depth;
      selectors.push({ css: `${anchor.css} > ${positions}`, cost: cost + 1.2 + 0.2 * depth + 2 * counted });
      if (depth >= ANCHORS_TRIED && anchor.cost > 1.2) continue;
      selectors.push({ css: `${anchor.css} > ${path}`, cost: cost + 1.1 + 0.2 * depth });
      if (above === scope) continue;
      for (const step of own.slice(0, 4))
        selectors.push({ css: `${anchor.css} ${step.css}`, cost: cost + 0.2 + step.cost * (step.cost > 3 ? 0.6 : 0.3) });
    }
    if (above === scope) break;
    [path, positions] = [`${tagOf(above)} > ${path}`, `${positionOf(above)} > ${positions}`];
  }
  return selectors;
}
