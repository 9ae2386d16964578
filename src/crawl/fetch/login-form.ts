// Reads a page's forms, and fills one in as a browser would.
import { percentEncodeAfterEncoding } from '@exodus/bytes/whatwg.js';
import type { Document, Element } from 'domhandler';
import { requireLazily } from '../../base/built.ts';
import type { FetchedPage } from '../../render/fetching.ts';
import { decodeText, detectEncoding } from '../../scan/charset.ts';
import { resolveUrl } from '../../url/parse.ts';

const { DomUtils, parseDocument } = requireLazily('htmlparser2') as typeof import('htmlparser2');

export type Field = [name: string, value: string];

export interface Form {
  /** Null when it is no web address, as with `javascript:`. */
  action: string | null;
  method: string;
  multipart: boolean;
  encoding: string;
  /** What would be sent if nothing were typed, with the first submit button. */
  defaults: Field[];
  /** The names of all controls, of those that a person types into, and of those that take a password. */
  names: string[];
  typed: string[];
  passwords: string[];
}

export interface FormPage {
  forms: Form[];
  links: string[];
  text: string;
}

const MAX_PAGE_BYTES = 2 << 20;
const UNSENT_TYPES = new Set(['submit', 'image', 'button', 'reset', 'file']);
/** Beside controls and bytes beyond ASCII, all but letters, digits and `*-._` are escaped in a form. */
const FORM_ESCAPES = ' !"#$%&\'()+,/:;<=>?@[\\]^`{|}~';

const typeOf = ({ name, attribs }: Element): string => attribs.type?.toLowerCase() ?? (name === 'button' ? 'submit' : 'text');

function defaultOf(control: Element): string | null {
  const type = typeOf(control);
  if (UNSENT_TYPES.has(type)) return null;
  if (type === 'checkbox' || type === 'radio') return 'checked' in control.attribs ? (control.attribs.value ?? 'on') : null;
  if (control.name === 'textarea') return DomUtils.textContent(control);
  if (control.name !== 'select') return control.attribs.value ?? '';
  const options = DomUtils.getElementsByTagName('option', control);
  const chosen = options.find(({ attribs }) => 'selected' in attribs) ?? options.at(0);
  return chosen ? (chosen.attribs.value ?? DomUtils.textContent(chosen).trim()) : null;
}

function pressed(button: Element | undefined): Field[] {
  const name = button?.attribs.name;
  if (!button || !name) return [];
  return typeOf(button) === 'image' ? ['x', 'y'].map((axis) => [`${name}.${axis}`, '0']) : [[name, button.attribs.value ?? '']];
}

/** In sloppy markup a form's element ends early, so a control outside any form belongs to the form before it. */
function controlsByForm(document: Document): Map<Element, Element[]> {
  const elements = DomUtils.findAll(({ name }) => /^(?:form|input|button|select|textarea)$/.test(name), document);
  const forms = new Map(elements.filter(({ name }) => name === 'form').map((form) => [form, [] as Element[]]));
  const byId = new Map([...forms.keys()].map((form) => [form.attribs.id, form]));
  let latest: Element | undefined;
  for (const element of elements) {
    if (element.name === 'form') latest = element;
    else {
      const owner = element.attribs.form ? byId.get(element.attribs.form) : latest;
      if (owner) forms.get(owner)?.push(element);
    }
  }
  return forms;
}

export function readForms({ url, headers, body }: FetchedPage): FormPage {
  const document = parseDocument(decodeText(body.subarray(0, MAX_PAGE_BYTES), headers['content-type']));
  const hrefs = (tag: string): string[] =>
    DomUtils.findAll(({ name }) => name === tag, document).flatMap(({ attribs }) => attribs.href ?? []);
  const base = resolveUrl(hrefs('base')[0] ?? '', url) ?? url;
  const pageEncoding = detectEncoding(body, headers['content-type']);

  const forms = [...controlsByForm(document)].map(([{ attribs }, all]): Form => {
    // Scripts often enable the button only once the fields are filled, so a disabled one still counts.
    const button = all.find((control) => /^(?:submit|image)$/.test(typeOf(control)));
    const controls = all.filter((control) => control.attribs.name && !('disabled' in control.attribs));
    const namesOf = (types: RegExp): string[] => controls.filter((each) => types.test(typeOf(each))).map((each) => each.attribs.name);
    const action = button?.attribs.formaction ?? attribs.action;
    const values = controls
      .map((control) => [control.attribs.name, defaultOf(control)])
      .filter((field): field is Field => field[1] !== null);
    return {
      action: action ? resolveUrl(action, base) : url,
      method: (button?.attribs.formmethod ?? attribs.method ?? 'GET').toUpperCase(),
      multipart: attribs.enctype?.toLowerCase() === 'multipart/form-data',
      encoding: /utf-?8/i.test(attribs['accept-charset'] ?? '') || /^(?:utf|replacement)/i.test(pageEncoding) ? 'utf-8' : pageEncoding,
      defaults: [...values, ...pressed(button)],
      names: namesOf(/./),
      typed: namesOf(/^(?:text|email|tel|number|password)$/),
      passwords: namesOf(/^password$/),
    };
  });
  const links = [...hrefs('a').map((href) => resolveUrl(href, base)), ...forms.map(({ action }) => action)].filter((link) => link !== null);
  const shown = DomUtils.filter((node) => node.type === 'text' && !/^(?:script|style)$/.test(node.parent?.type ?? ''), document);
  return { forms, links, text: DomUtils.textContent(shown) };
}

/** The body of the request that submits a form with these values typed in. */
export async function fillIn(form: Form, values: Field[]): Promise<{ type: string; body: Buffer }> {
  const fields = [...form.defaults.filter(([name]) => !values.some(([given]) => given === name)), ...values];
  if (form.multipart) {
    const data = new FormData();
    for (const [name, value] of fields) data.append(name, value);
    const encoded = new Response(data);
    return { type: encoded.headers.get('content-type') ?? '', body: Buffer.from(await encoded.arrayBuffer()) };
  }
  const pairs = fields.map((field) => field.map((text) => percentEncodeAfterEncoding(form.encoding, text, FORM_ESCAPES, true)).join('='));
  return { type: 'application/x-www-form-urlencoded', body: Buffer.from(pairs.join('&')) };
}
