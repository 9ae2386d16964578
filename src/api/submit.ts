// What `page.submit()` takes, made into the request that a browser would send.
import { UsageError } from '../base/errors.ts';
import type { Element } from '../extract/dom.ts';
import { fieldsOf, type Values } from '../scan/forms/fields.ts';
import { ancestorOf, type Form, type FormPage, formsOf, isDisabled, isSubmitButton, listed, namesIn } from '../scan/forms/form.ts';
import { submissionOf } from '../scan/forms/submission.ts';
import { isSecretField, isTable, valuesOf, type Wanted } from './request.ts';

function describe({ element: { attribs } }: Form): string {
  const key = ['id', 'name', 'action'].find((name) => attribs[name]);
  return key ? `form[${key}=${JSON.stringify(attribs[key])}]` : 'form';
}

/** `match` is a form, one of its controls, or anything else within it. */
function formOf(match: Element, forms: Form[]): Form | undefined {
  const own = forms.find(({ element, controls }) => element === match || controls.includes(match));
  const around = ancestorOf(match, ({ name }) => name === 'form');
  return own ?? forms.find(({ element }) => element === around);
}

/** `false` unticks a box, and is text anywhere else. */
function readValues(given: unknown, form: Form): Values {
  if (!isTable(given)) throw new UsageError('submit() takes the values as an object, by the names of the fields.');
  const boxes = namesIn(form, /^(?:checkbox|radio|submit|image)$/);
  const entries = Object.entries(given).filter(([, value]) => value !== undefined);
  const read = (name: string, value: unknown): (string | true)[] =>
    valuesOf('submit', name, value).flatMap((one) => (one !== false ? one : boxes.includes(name) ? [] : 'false'));
  return new Map(entries.map(([name, value]) => [name, read(name, value)]));
}

/** The button that was selected, or is named among the values; or else the first, which the Enter key presses. */
function buttonOf({ controls }: Form, match: Element, values: Values): Element | undefined {
  const buttons = controls.filter(isSubmitButton);
  if (buttons.includes(match)) return match;
  const named = buttons.filter(({ attribs }) => values.get(attribs.name)?.length);
  if (named.length > 0) return named.find(({ attribs }) => values.get(attribs.name)?.[0] === attribs.value) ?? named[0];
  // ASP.NET's links submit the form by script, and a button beside them would take the event.
  if (values.get('__EVENTTARGET')?.[0]) return undefined;
  const first = buttons.find((button) => !isDisabled(button)) ?? buttons[0];
  return values.has(first?.attribs.name) ? undefined : first;
}

/** `matches` are the elements that `css` selects. */
export function wantedBySubmit(page: FormPage, css: string, matches: Element[], given: unknown, warn: (message: string) => void): Wanted {
  const forms = formsOf(page);
  const match = matches.find((element) => formOf(element, forms));
  const form = match && formOf(match, forms);
  if (!form) {
    const has = forms.length > 0 ? `It has ${listed(forms.map(describe))}.` : 'It has none. If a script draws the form, use --render.';
    throw new UsageError(`submit(): "${css}" is no form of ${page.url}, nor in one. ${has}`);
  }
  const values = readValues(given, form);
  const names = namesIn(form);
  const files = namesIn(form, /^file$/).filter((name) => values.get(name)?.length);
  if (files.length > 0) throw new UsageError(`submit() cannot upload a file, as the field ${listed(files)} asks.`);
  const unknown = [...values.keys()].filter((name) => !names.includes(name) && !name.startsWith('__EVENT'));
  if (unknown.length > 0)
    warn(`submit(): the form "${css}" has no field ${listed(unknown)}, which is sent all the same. It has ${listed(names)}.`);

  const button = buttonOf(form, match, values);
  const submission = submissionOf(form, values, button);
  if (!submission) throw new UsageError(`submit(): the form "${css}" of ${page.url} is sent by a script. Queue its request with follow().`);
  const passwords = namesIn(form, /^password$/);
  const isSecret = (name: string): boolean => passwords.includes(name) || (values.has(name) && isSecretField(name));
  const hasSecretBody = fieldsOf(form, values, button).some(({ name, value }) => value !== '' && isSecret(name));
  if (hasSecretBody && submission.method === 'GET') {
    throw new UsageError(`submit(): the form "${css}" of ${page.url} would put a secret in a URL, and URLs are stored.`);
  }
  return { ...submission, hasSecretBody };
}
