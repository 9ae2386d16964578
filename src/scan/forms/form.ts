// A page's forms, with their controls as a browser assigns them.
import type { AnyNode, Document, Element, ParentNode } from 'domhandler';
import { resolveUrl } from '../../url/parse.ts';
import { openFormOf } from '../html-parser.ts';

export interface FormPage {
  url: string;
  document: Document;
  encoding: string;
}

export interface Form {
  element: Element;
  /** In the order of the page, with buttons and disabled ones. */
  controls: Element[];
  page: FormPage;
}

const CONTROLS = new Set(['input', 'button', 'select', 'textarea']);

const isElement = (node: AnyNode | null): node is Element => node !== null && 'attribs' in node;

export function elementsIn(root: ParentNode, test: (element: Element) => boolean, found: Element[] = []): Element[] {
  for (const child of root.children.filter(isElement)) {
    if (test(child)) found.push(child);
    elementsIn(child, test, found);
  }
  return found;
}

export function ancestorOf(element: Element, test: (ancestor: Element) => boolean): Element | undefined {
  for (let node = element.parent; isElement(node); node = node.parent) if (test(node)) return node;
  return undefined;
}

/** Without scripts and styles. */
export function textIn(node: AnyNode): string {
  if (node.type === 'text') return node.data;
  return 'children' in node && node.type !== 'script' && node.type !== 'style' ? node.children.map(textIn).join('') : '';
}

/** An input's type, or else the kind of control. */
export function typeOf({ name, attribs }: Element): string {
  const type = attribs.type?.toLowerCase();
  if (name === 'button') return type === 'button' || type === 'reset' ? type : 'submit';
  return name === 'input' ? type || 'text' : name;
}

export const isSubmitButton = (control: Element): boolean => ['submit', 'image'].includes(typeOf(control));

export function isDisabled(control: Element): boolean {
  const disables = ({ name, attribs }: Element): boolean => (name === 'fieldset' || name === 'optgroup') && 'disabled' in attribs;
  return 'disabled' in control.attribs || ancestorOf(control, disables) !== undefined;
}

/** The names of a form's controls of these types, without repeats. */
export function namesIn({ controls }: Form, types = /./): string[] {
  const named = controls.filter((control) => control.attribs.name && types.test(typeOf(control)));
  return [...new Set(named.map(({ attribs }) => attribs.name))];
}

/** For a message. The names come from a page, so they are cut short and lose their control characters. */
export function listed(names: string[]): string {
  return names.slice(0, 30).join(', ').replace(/\p{C}/gu, '').slice(0, 600);
}

export function baseOf({ url, document }: FormPage): string {
  const [base] = elementsIn(document, ({ name, attribs }) => name === 'base' && 'href' in attribs);
  return resolveUrl(base?.attribs.href ?? '', url) ?? url;
}

export function formsOf(page: FormPage): Form[] {
  const elements = elementsIn(page.document, ({ name }) => name === 'form' || CONTROLS.has(name));
  const forms = elements.filter(({ name }) => name === 'form').map((element): Form => ({ element, controls: [], page }));
  const byElement = new Map<Element | undefined, Form>(forms.map((form) => [form.element, form]));
  const byId = new Map(forms.toReversed().map((form) => [form.element.attribs.id, form]));
  for (const control of elements.filter(({ name }) => name !== 'form')) {
    const { form: id } = control.attribs;
    const around = openFormOf(control) ?? ancestorOf(control, ({ name }) => name === 'form');
    (id === undefined ? byElement.get(around) : byId.get(id))?.controls.push(control);
  }
  return forms;
}
