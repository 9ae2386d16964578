// A page's Markdown against that of its previous version.
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { DraglineError } from '../../base/errors.ts';
import type { Corpus } from '../../corpus/corpus.ts';
import { type ContentChoice, checkChoice } from '../../extract/content/choice.ts';
import { faultMessage } from '../../extract/documents/conversion.ts';
import { PageView } from '../../extract/page-view.ts';
import { Templates } from '../../extract/templates.ts';
import type { StoredPage } from '../../store/reader.ts';
import { isSuccess } from '../selection.ts';
import { History, isSilent } from './history.ts';
import { withoutTokens } from './tokens.ts';

/** The search for the shortest diff takes time in the square of its length. */
const MOST_CHANGED_LINES = 5000;
const CONTEXT_LINES = 3;

export interface PageDiff {
  url: string;
  /** When each version was fetched, in ISO 8601. `from` is null for a page that has never changed. */
  from: string | null;
  to: string;
  /** A unified diff, which is empty if the Markdown is the same. */
  diff: string;
}

const timeOf = ({ fetchedAt }: StoredPage): string => new Date(fetchedAt).toISOString();

/** Takes out every line and puts in every line. */
function wholePatch(headers: string[], old: string, current: string): string {
  const [removed, added] = [old, current].map((text) => text.split('\n').slice(0, -1));
  const range = ({ length }: string[]): string => `${Math.min(1, length)},${length}`;
  const lines = [...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`)];
  return [`--- ${headers[0]}`, `+++ ${headers[1]}`, `@@ -${range(removed)} +${range(added)} @@`, ...lines, ''].join('\n');
}

export async function diffOf(corpus: Corpus, typed: string, choice: ContentChoice): Promise<PageDiff> {
  checkChoice(choice);
  const page = (await corpus.store.lookup([typed]))[0]?.page;
  if (!page) throw new DraglineError(`${typed} has not been fetched in this crawl. "dragline why" says why.`);
  const { url } = page;
  const history = new History(corpus, { choice, markdown: true });
  const [newest] = await history.versionsWhere([page], (version) => !isSilent(version));
  const cause = page.detail ?? page.error ?? `status ${page.status}`;
  if (!newest) throw new DraglineError(`${url} has no version with content (${cause}).`);
  if (newest !== page) corpus.warn(`${url} failed at its last visit (${cause}). This is its last change before that.`);

  const [{ before, after }] = await history.lastChanges([newest]);
  if (!before) return { url, from: null, to: timeOf(after), diff: '' };
  const template = await Templates.of(corpus).for(url);
  async function markdownOf(version: StoredPage): Promise<string> {
    const content = isSuccess(version) ? await corpus.content(version) : null;
    const view = content && (await PageView.open({ url, ...content }, template));
    if (view?.fault) corpus.warn(faultMessage(`${url} at ${timeOf(version)}`, view.fault));
    const markdown = view?.kind ? withoutTokens(view.markdown(choice)).trimEnd() : '';
    return markdown && `${markdown}\n`;
  }
  const [old, current] = [await markdownOf(before), await markdownOf(after)];
  const [from, to] = [timeOf(before), timeOf(after)];
  if (old === current) return { url, from, to, diff: '' };
  const options = { context: CONTEXT_LINES, maxEditLength: MOST_CHANGED_LINES, headerOptions: FILE_HEADERS_ONLY };
  const diff = createTwoFilesPatch(url, url, old, current, from, to, options);
  return { url, from, to, diff: diff ?? wholePatch([`${url}\t${from}`, `${url}\t${to}`], old, current) };
}
