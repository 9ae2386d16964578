// Whether an amount is struck out: by its tag, by its own style, or by a rule in one of the page's style elements.
import { type FlatDocument, type Node, perDocument } from '../flat/document.ts';
import { Tag, tagSet } from '../flat/names.ts';

const STRUCK = tagSet('del s strike');
const LONGEST_RULE = 2000;

/** Generated names such as `css-1x9k2` say nothing but through their rules. Only a rule for one class alone is sure to apply. */
const struckClasses = perDocument((document) => {
  const classes = new Set<string>();
  for (const sheet of document.all(Tag.style).map((style) => document.sourceOf(style))) {
    for (let at = sheet.indexOf('line-through'); at >= 0; at = sheet.indexOf('line-through', at + 1)) {
      const before = sheet.slice(Math.max(0, at - LONGEST_RULE), at);
      const selectors =
        before
          .slice(0, Math.max(0, before.lastIndexOf('{')))
          .split(/[{}]|\*\//)
          .at(-1) ?? '';
      for (const selector of selectors.split(',')) if (/^\s*\.[\w-]+\s*$/.test(selector)) classes.add(selector.trim().slice(1));
    }
  }
  return classes;
});

export function isStruck(document: FlatDocument, element: Node): boolean {
  const read = (name: string): string => document.attribute(element, name) ?? '';
  if (STRUCK[document.tag[element]] || read('style').includes('line-through') || read('data-a-strike') === 'true') return true;
  return read('class')
    .split(/\s+/)
    .some((name) => struckClasses(document).has(name));
}
