import { DraglineError, messageOf } from '../../base/errors.ts';
import type { Fetch, FetchedPage, FetchRequest } from '../../render/fetching.ts';
import { resolveUrl } from '../../url/parse.ts';
import { isLogoutLink } from '../policy/logout.ts';
import { type Field, type Form, type FormPage, fillIn, readForms } from './login-form.ts';

export interface Login {
  url: string;
  form: Field[];
}

interface Landing extends FetchedPage, FormPage {
  redirected: boolean;
}

const MAX_REDIRECTS = 10;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const REFUSAL_WORDS =
  /\b(?:invalid|incorrect|wrong|bad) (?:user|e-?mail|log-?in|password|credentials)|\b(?:log-?in|authentication) failed|password is (?:incorrect|wrong)/i;
const USE_COOKIES = 'Log in with a browser, export its cookies, and give them with --cookies.';

/** For messages: a query may hold a token. */
const shown = (url: string): string => url.split(/[?;]/, 1)[0];
const listed = (names: string[]): string => names.slice(0, 20).join(', ').replace(/\p{C}/gu, '').slice(0, 300);

/** Logs in through a page's form. The session's cookies stay with whoever makes the requests. No error holds a value from the form. */
export async function logIn({ url, form: values }: Login, fetch: Fetch): Promise<{ landedAt: string }> {
  const start = resolveUrl(url);
  if (start === null) throw new DraglineError('--login takes the http or https URL of the page with the login form.');
  let page = await visit({ url: start, method: 'GET', headers: {} }, start, fetch);
  let form = bestForm(page, values);
  if (!form) throw noForm(page);

  // Some sites ask for the name on one page and for the password on the next.
  let unsent = values;
  while (form) {
    const { names, passwords } = form;
    const now = passwords.length > 0 ? values : values.filter(([name]) => names.includes(name));
    unsent = unsent.filter((field) => !now.includes(field));
    page = await visit(await submission(form, now, page.url, start), start, fetch);
    const next = bestForm(page, unsent);
    if (!next) checkAccepted(page, form, unsent);
    form = next;
  }
  return { landedAt: page.url };
}

/** The form with most of the given names. Of equals, the one with a single password and fewest fields: the other is for signing up. */
function bestForm({ forms }: FormPage, values: Field[]): Form | undefined {
  const matches = (form: Form): number => values.filter(([name]) => form.names.includes(name)).length;
  const oddness = (form: Form): number => Math.abs(form.passwords.length - 1) * 100 + form.typed.length;
  return forms.filter((form) => matches(form) > 0).sort((a, b) => matches(b) - matches(a) || oddness(a) - oddness(b))[0];
}

function noForm({ url, status, forms }: Landing): DraglineError {
  const form = forms.find(({ passwords }) => passwords.length > 0);
  if (form) return wrongNames(url, form);
  if (status >= 400) return new DraglineError(`The login page ${shown(url)} answered ${status}. Check the URL given to --login.`);
  return new DraglineError(`${shown(url)} has no login form with the fields given to --form. If a script draws the form: ${USE_COOKIES}`);
}

function wrongNames(url: string, form: Form): DraglineError {
  return new DraglineError(`The login form at ${shown(url)} has the fields ${listed(form.typed)}. Give each with --form NAME=VALUE.`);
}

async function submission(form: Form, values: Field[], from: string, loginUrl: string): Promise<FetchRequest> {
  if (form.passwords.length > 0 && !values.some(([name]) => form.passwords.includes(name))) throw wrongNames(from, form);
  if (form.action === null || form.method !== 'POST') {
    throw new DraglineError(`The login form at ${shown(from)} is sent by a script, or would put the password in a URL. ${USE_COOKIES}`);
  }
  checkRecipient(form.action, from, loginUrl);
  const { type, body } = await fillIn(form, values);
  return { url: form.action, method: 'POST', headers: { 'content-type': type, origin: new URL(from).origin, referer: from }, body };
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
  const refusal = (why: string): DraglineError => new DraglineError(`The login was refused: ${why}. Check the values given to --form.`);
  const { status, redirected } = page;
  // After a redirect, a missing page says nothing about the login.
  if (status >= 400 && (!redirected || status === 401 || status === 403)) throw refusal(`${shown(page.url)} answered ${status}`);
  if (page.links.some(isLogoutLink)) return;
  if (page.forms.some(({ typed }) => typed.length > 0 && typed.join() === sent.typed.join()))
    throw refusal('the site showed the form again');
  if (page.text.length < 2000 && REFUSAL_WORDS.test(page.text)) throw refusal('the site says that the name or password is wrong');
  if (unsent.length > 0 && sent.passwords.length === 0) throw refusal(`no form asked for ${listed(unsent.map(([name]) => name))}`);
}

async function visit(first: FetchRequest, loginUrl: string, fetch: Fetch): Promise<Landing> {
  let request = first;
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const { url } = request;
    const response = await fetch(request).catch((error) => {
      throw new DraglineError(`The login failed at ${shown(url)}: ${messageOf(error)}`, { cause: error });
    });
    const { status, headers } = response;
    const next = REDIRECTS.has(status) && headers.location !== undefined ? resolveUrl(headers.location, url) : null;
    if (next === null) return { ...response, ...readForms({ ...response, url }), url, redirected: request.method !== first.method };
    if (request.body && status >= 307) {
      checkRecipient(next, url, loginUrl);
      request = { ...request, url: next };
    } else request = { url: next, method: 'GET', headers: {} };
  }
  throw new DraglineError(`The login at ${shown(first.url)} redirects more than ${MAX_REDIRECTS} times. ${USE_COOKIES}`);
}
