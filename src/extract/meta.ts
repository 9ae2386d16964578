import { type Document, findElement, textOf } from './dom.ts';

export function pageTitle(document: Document): string | null {
  const title = findElement(document, (element) => element.name === 'title' && !element.namespace?.endsWith('svg'));
  return (title && textOf(title)) || null;
}
