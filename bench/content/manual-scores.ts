// How much of a manual's content is lost, and how much else comes with it, in characters.
import { type ChoiceOptions, chooseContent } from '../../src/extract/content/choose/index.ts';
import { SiteTemplate, sampleOf } from '../../src/extract/content/choose/template.ts';
import { Tag } from '../../src/extract/flat/names.ts';
import type { ManualPage } from './manuals.ts';

const PAGES_FOR_TEMPLATE = 12;

export interface Errors {
  content: number;
  lost: number;
  stray: number;
}

export const templateOf = (pages: ManualPage[]): SiteTemplate =>
  new SiteTemplate(pages.slice(0, PAGES_FOR_TEMPLATE).map(({ document }) => sampleOf(document)));

/** 1 for each node that is chosen as content. */
export function chosenNodes({ document }: ManualPage, options: ChoiceOptions): Uint8Array {
  const { roots, omitted } = chooseContent(document, options);
  const isChosen = new Uint8Array(document.size);
  for (let node = 0; node < document.size; node++) {
    if (!omitted[node] && (roots.includes(node) || isChosen[document.parent[node]])) isChosen[node] = 1;
  }
  return isChosen;
}

export function errorsOf(pages: ManualPage[], options: ChoiceOptions): Errors {
  const errors = { content: 0, lost: 0, stray: 0 };
  for (const page of pages) {
    const { document, isContent } = page;
    const isChosen = chosenNodes(page, options);
    for (const node of document.all(Tag.text)) {
      const length = document.textOf(node).length;
      if (isContent[node]) errors.content += length;
      if (isContent[node] !== isChosen[node]) errors[isContent[node] ? 'lost' : 'stray'] += length;
    }
  }
  return errors;
}
