import { DraglineError, messageOf } from '../../base/errors.ts';
import type { Fetch, FetchedPage, FetchRequest } from '../../render/fetching.ts';
import { decodeText, detectEncoding } from '../../scan/charset.ts';
import type { Values } from '../../scan/forms/fields.ts';
import { baseOf, elementsIn, type Form, formsOf, listed, namesIn, textIn } from '../../scan/forms/form.ts';
import { submissionOf } from '../../scan/forms/submission.ts';
import { parseHtml } from '../../scan/html-parser.ts';
import { resolveUrl } from '../../url/parse.ts';
import { isLoginUrl } from '../parse/block-pages.ts';
import { isLogoutLink } from '../policy/logout.ts';
import { buttonOf, passwordNames, signInForms, typedNames } from './sign-in-form.ts';

type Field = [name: string, value: string];

export interface Login {
  url: string;
  form: Field[];
  /** The crawl has logged in here before, and that session may still hold. */
  isRenewal?: boolean;
}

/** The site could not be reached, or was failing. Unlike a refusal, this is worth another try. */
export class LoginUnavailable extends DraglineError {}

interface Landing {
  url: string;
  status: number;
  redirected: boolean;
  forms: Form[];
  offersLogout: boolean;
  text: string;
}

const MAX_REDIRECTS = 10;
const MAX_PAGE_BYTES = 2 << 20;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const REFUSAL_WORDS =
  /\b(?:invalid|incorrect|wrong|bad) (?:user|e-?mail|log-?in|password|credentials)|\b(?:log-?in|authentication) failed|password is (?:incorrect|wrong)/i;
const USE_COOKIES = 'Log in with a browser, export its cookies, and give them with --cookies.';

/** For messages: a query may hold a token. */
const shown = (url: string): string => url.split(/[?;]/, 1)[0];
const isFailing = (status: number): boolean => status >= 500 || status === 429;

/** Logs in through a page's form. The session's cookies stay with whoever makes the requests. No error holds a value from the form. */
export async function logIn({ url, form: values, isRenewal }: Login, fetch: Fetch): Promise<{ landedAt: string }> {
  const start = resolveUrl(url);
  if (start === null) throw new DraglineError('--login takes the http or https URL of the page with the login form.');
  let page = await visit({ url: start, method: 'GET', headers: {} }, start, fetch);
  let form = bestForm(page, values);
  if (isRenewal && isStillLoggedIn(page, form, start)) return { landedAt: page.url };
  if (!form) throw noForm(page);

  // Some sites ask for the name on one page and for the password on the next.
  let unsent = values;
  while (form) {
    const names = namesIn(form);
    const now = passwordNames(form).length > 0 ? values : values.filter(([name]) => names.includes(name));
    checkNames(form, now, unsent);
    unsent = unsent.filter((field) => !now.includes(field));
    page = await visit(submission(form, now, start), start, fetch);
    const next = bestForm(page, unsent);
    if (!next) checkAccepted(page, form, unsent);
    form = next;
  }
  return { landedAt: page.url };
}

/** Many sites keep their form from a user who is logged in, and lead to a page whose own forms may have fields of the same names. */
function isStillLoggedIn(page: Landing, form: Form | undefined, loginUrl: string): boolean {
  const wasLedInside = page.url !== loginUrl && !isLoginUrl(page.url) && page.offersLogout;
  return page.status < 400 && (!form || wasLedInside);
}

/** Of the forms that may sign in, the one with most of the given names. */
function bestForm({ forms }: Landing, values: Field[]): Form | undefined {
  const candidates = signInForms(forms).map((form) => {
    const names = namesIn(form);
    return { form, matches: values.filter(([name]) => names.includes(name)).length };
  });
  return candidates.filter(({ matches }) => matches > 0).sort((a, b) => b.matches - a.matches)[0]?.form;
}

function noForm({ url, status, forms }: Landing): DraglineError {
  const candidates = signInForms(forms).filter((form) => typedNames(form).length > 0);
  const withPassword = candidates.find((form) => passwordNames(form).length > 0);
  if (withPassword) return wrongNames(withPassword);
  if (status >= 400) {
    const Fault = isFailing(status) ? LoginUnavailable : DraglineError;
    return new Fault(`The login page ${shown(url)} answered ${status}. Check the URL given to --login.`);
  }
  if (forms.some((form) => passwordNames(form).length > 0)) {
    return new DraglineError(`The form at ${shown(url)} is for signing up, so nothing was sent. Give --login the page that signs in.`);
  }
  const others = candidates.length > 0 ? ` Its forms have the fields ${listed(candidates.flatMap(typedNames))}.` : '';
  return new DraglineError(
    `${shown(url)} has no login form with the fields given to --form.${others} If a script draws the form: ${USE_COOKIES}`,
  );
}

function wrongNames(form: Form, unknown: string[] = []): DraglineError {
  const lacks = unknown.length > 0 ? `, and no ${listed(unknown)}` : '';
  return new DraglineError(
    `The login form at ${shown(form.page.url)} has the fields ${listed(typedNames(form))}${lacks}. Give each with --form NAME=VALUE.`,
  );
}

/** A name that the form lacks may be one that a script adds. It is a mistake if the password, or the user's name, is then left empty. */
function checkNames(form: Form, values: Field[], unsent: Field[]): void {
  const [names, passwords] = [namesIn(form), passwordNames(form)];
  const isGiven = (name: string): boolean => values.some(([given]) => given === name);
  const isFilled = (name: string): boolean => isGiven(name) || form.controls.some(({ attribs }) => attribs.name === name && attribs.value);
  const unknown = unsent.map(([name]) => name).filter((name) => !names.includes(name));
  const accounts = typedNames(form).filter((name) => !passwords.includes(name));
  const lacksAccount = unknown.length > 0 && accounts.length > 0 && !accounts.some(isFilled);
  if (passwords.length > 0 && (lacksAccount || !passwords.some(isGiven))) throw wrongNames(form, unknown);
}

function submission(form: Form, given: Field[], loginUrl: string): FetchRequest {
  const values: Values = new Map();
  for (const [name, value] of given) values.set(name, [...(values.get(name) ?? []), value]);
  const request = submissionOf(form, values, buttonOf(form));
  const from = form.page.url;
  if (request?.method !== 'POST') {
    throw new DraglineError(`The login form at ${shown(from)} is sent by a script, or would put the password in a URL. ${USE_COOKIES}`);
  }
  checkRecipient(request.url, from, loginUrl);
  return request;
}

function checkRecipient(url: string, from: string, loginUrl: string): void {
  const [to, named] = [url, loginUrl].map((href) => new URL(href).hostname.replace(/^www\./, ''));
  if (to !== named)
    throw new DraglineError(`The login form would be sent to ${to}, which is not the host given to --login. ${USE_COOKIES}`);
  if (url.startsWith('http:') && [from, loginUrl].some((href) => href.startsWith('https:'))) {
    throw new DraglineError(`The login form would be sent unencrypted, to ${shown(url)}, so it was not sent. ${USE_COOKIES}`);
  }
}

function checkAccepted(page: Landing, sent: Form, unsent: Field[]): void {
  const fields = listed(typedNames(sent));
  const refusal = (why: string): DraglineError =>
    new DraglineError(`The login was refused: ${why}. Check the values given to --form, for the fields ${fields}.`);
  const { status, redirected } = page;
  const answer = `${shown(page.url)} answered ${status}`;
  if (isFailing(status) && !redirected) throw new LoginUnavailable(`The login failed: ${answer}.`);
  // After a redirect, a missing page says nothing about the login.
  if (status >= 400 && (!redirected || status === 401 || status === 403)) throw refusal(answer);
  if (page.offersLogout) return;
  if (fields && page.forms.some((form) => listed(typedNames(form)) === fields)) throw refusal('the site showed the form again');
  if (page.text.length < 2000 && REFUSAL_WORDS.test(page.text)) throw refusal('the site says that the name or password is wrong');
  if (unsent.length > 0 && passwordNames(sent).length === 0) throw refusal(`no form asked for ${listed(unsent.map(([name]) => name))}`);
}

function landingOf({ url, status, headers, body }: FetchedPage, redirected: boolean): Landing {
  const type = headers['content-type'];
  const document = parseHtml(decodeText(body.subarray(0, MAX_PAGE_BYTES), type));
  const page = { url, document, encoding: detectEncoding(body, type) };
  const base = baseOf(page);
  const targets = elementsIn(document, ({ name }) => name === 'a' || name === 'form').flatMap(
    ({ attribs }) => attribs.href ?? attribs.action ?? [],
  );
  const offersLogout = targets.some((target) => isLogoutLink(resolveUrl(target, base) ?? ''));
  return { url, status, redirected, forms: formsOf(page), offersLogout, text: textIn(document) };
}

async function visit(first: FetchRequest, loginUrl: string, fetch: Fetch): Promise<Landing> {
  let request = first;
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const { url } = request;
    const response = await fetch(request).catch((error) => {
      throw new LoginUnavailable(`The login failed at ${shown(url)}: ${messageOf(error)}`, { cause: error });
    });
    const { status, headers } = response;
    const next = REDIRECTS.has(status) && headers.location !== undefined ? resolveUrl(headers.location, url) : null;
    if (next === null) return landingOf({ ...response, url }, request.method !== first.method);
    if (request.body && status >= 307) {
      checkRecipient(next, url, loginUrl);
      request = { ...request, url: next };
    } else request = { url: next, method: 'GET', headers: {} };
  }
  throw new DraglineError(`The login at ${shown(first.url)} redirects more than ${MAX_REDIRECTS} times. ${USE_COOKIES}`);
}
