// What a form sends once it has been filled in: the HTML Standard's "entry list".
import type { Element } from 'domhandler';
import { elementsIn, type Form, isDisabled, isSubmitButton, textIn, typeOf } from './form.ts';

export interface Field {
  name: string;
  value: string;
  /** A file input, with no file chosen. */
  isFile?: boolean;
}

/** By a control's name, all that is sent under it. `true` ticks a box, whatever its value. */
export type Values = Map<string, (string | true)[]>;

const labelOf = (option: Element): string =>
  textIn(option)
    .replace(/[\t\n\f\r ]+/g, ' ')
    .replace(/^ | $/g, '');
const optionValue = (option: Element): string => option.attribs.value ?? labelOf(option);
const optionsOf = (select: Element): Element[] => elementsIn(select, ({ name }) => name === 'option');
const isTicked = (control: Element): boolean => 'checked' in control.attribs;

function selectedIn(select: Element): string[] {
  const options = optionsOf(select);
  const marked = options.filter(({ attribs }) => 'selected' in attribs);
  const dropsDown = !(Number(select.attribs.size) > 1);
  const single = marked.at(-1) ?? (dropsDown ? options.find((option) => !isDisabled(option)) : undefined);
  const selected = 'multiple' in select.attribs ? marked : single ? [single] : [];
  return selected.filter((option) => !isDisabled(option)).map(optionValue);
}

/** `namesakes` are the form's controls of the same name. */
function untouched(control: Element, namesakes: Element[]): string[] {
  const { value } = control.attribs;
  switch (typeOf(control)) {
    case 'select':
      return selectedIn(control);
    case 'textarea':
      return [textIn(control)];
    case 'checkbox':
      return isTicked(control) ? [value ?? 'on'] : [];
    case 'radio':
      return isTicked(control) && namesakes.findLast(isTicked) === control ? [value ?? 'on'] : [];
    case 'hidden':
      return [value ?? ''];
    default:
      return [value?.replace(/[\r\n]/g, '') ?? ''];
  }
}

/** An option may be named by its label, as a person would choose it. */
function typedIn(given: string | true, namesakes: Element[]): string {
  if (given === true) {
    const box = namesakes.find((control) => ['checkbox', 'radio'].includes(typeOf(control)));
    return box ? (box.attribs.value ?? 'on') : 'true';
  }
  const options = namesakes.filter(({ name }) => name === 'select').flatMap(optionsOf);
  const option = options.find((one) => optionValue(one) === given) ?? options.find((one) => labelOf(one) === given);
  return option ? optionValue(option) : given;
}

function pressed(button: Element): Field[] {
  const { name = '', value } = button.attribs;
  if (typeOf(button) === 'image') return ['x', 'y'].map((axis) => ({ name: name ? `${name}.${axis}` : axis, value: '0' }));
  return name ? [{ name, value: value ?? (button.name === 'input' ? 'Submit' : '') }] : [];
}

/** Values take the place of their controls. Those that no control is named for come last, as if a script had added them. */
export function fieldsOf({ controls }: Form, values: Values, button: Element | undefined): Field[] {
  const byName = new Map<string, Element[]>();
  for (const control of controls) {
    const { name } = control.attribs;
    if (name && !byName.get(name)?.push(control)) byName.set(name, [control]);
  }
  const left = new Map(values);
  const given = (name: string): Field[] => {
    const all = left.get(name) ?? [];
    left.delete(name);
    return all.map((value) => ({ name, value: typedIn(value, byName.get(name) ?? []) }));
  };
  const own = controls.flatMap((control): Field[] => {
    const { name } = control.attribs;
    const type = typeOf(control);
    const isClicked = control === button && (!values.has(name) || values.get(name)?.[0] === true);
    if (isClicked) left.delete(name);
    if (isClicked) return pressed(control);
    if (values.has(name)) return given(name);
    if (!name || isDisabled(control) || isSubmitButton(control) || type === 'button' || type === 'reset') return [];
    if (type === 'file') return [{ name, value: '', isFile: true }];
    return untouched(control, byName.get(name) ?? []).map((value) => ({ name, value }));
  });
  return [...own, ...[...left.keys()].flatMap(given)];
}
