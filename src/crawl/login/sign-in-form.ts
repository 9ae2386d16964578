// Tells the form that signs in from those that sign up, change a password or search.
import type { Element } from 'domhandler';
import { longPattern } from '../../base/long-pattern.ts';
import { elementsIn, type Form, isSubmitButton, namesIn, textIn, typeOf } from '../../scan/forms/form.ts';

const SIGN_IN = longPattern('i')`
  (?:log|sign)[\s_-]?(?:me )?[io]n(?![a-z])|session|
  anmelden|einloggen|connexion|se connecter|inloggen|iniciar[\s_-]sesi|accedi|entrar|zaloguj|
  ログイン|登录|登入|로그인|вход|войти`;
const SIGN_UP = longPattern('i')`
  sign[\s_-]?(?:me )?up|regist|\bjoin|create\b.{0,20}account|new[\s_-]?(?:user|account|customer)|
  konto erstellen|inscri|iscriv|cr[eé][ae]r\b.{0,10}(?:compte|cuenta)|cadastr|rejestr|
  新規登録|会員登録|注册|註冊|가입|регистр`;
const TYPED = /^(?:text|email|tel|number|password)$/;

export const typedNames = (form: Form): string[] => namesIn(form, TYPED);
export const passwordNames = (form: Form): string[] => namesIn(form, /^password$/);

/** 1 for words of signing in, -1 for words of signing up, and 0 for both or neither. */
const leaning = (text = ''): number => Number(SIGN_IN.test(text)) - Number(SIGN_UP.test(text));
const captionOf = (button: Element): string => `${textIn(button)} ${button.attribs.value ?? ''} ${button.attribs.alt ?? ''}`;

/** One form may span the whole page, with a button to search and one to sign up. Scripts often enable a button late, so a disabled one counts. */
export function buttonOf({ controls }: Form): Element | undefined {
  const password = controls.findIndex((control) => typeOf(control) === 'password');
  const buttons = controls.slice(password + 1).filter(isSubmitButton);
  return buttons.find((button) => leaning(captionOf(button)) > 0) ?? buttons[0] ?? controls.find(isSubmitButton);
}

/** Above zero if the form's words say that it signs in, and below if they say that it signs up. Its button counts most. */
function wordingOf(form: Form): number {
  const { action, id, name, class: classes } = form.element.attribs;
  const button = buttonOf(form);
  const [heading] = elementsIn(form.element, (element) => /^(?:h[1-6]|legend)$/.test(element.name));
  const path = action?.replace(/^\w+:\/\/[^/]*/, '');
  return (
    4 * leaning(button && captionOf(button)) + 2 * leaning(path) + leaning(heading && textIn(heading)) + leaning(`${id} ${name} ${classes}`)
  );
}

/** Sites also write `new-password` to stop autofill, so it only ranks a form, and never rules one out. */
function likelihoodOf(form: Form): number {
  const passwords = form.controls.filter((control) => typeOf(control) === 'password');
  const hints = passwords.map(({ attribs }) => attribs.autocomplete?.toLowerCase()).join();
  const byHint = Number(hints.includes('current-password')) - Number(hints.includes('new-password'));
  return wordingOf(form) + 3 * byHint - 3 * Math.abs(passwords.length - 1);
}

/** The forms that may sign in, the likeliest first. */
export function signInForms(forms: Form[]): Form[] {
  const ranked = forms
    .filter((form) => wordingOf(form) >= 0)
    .map((form) => ({ form, likelihood: likelihoodOf(form), size: typedNames(form).length }))
    .sort((a, b) => b.likelihood - a.likelihood || a.size - b.size);
  // Beside a likely form, one that asks for a new password is for signing up, even if the names given fit it better.
  const hasLikely = ranked.some(({ form, likelihood }) => likelihood >= 0 && passwordNames(form).length > 0);
  return ranked.filter(({ form, likelihood }) => likelihood >= 0 || !hasLikely || passwordNames(form).length === 0).map(({ form }) => form);
}
