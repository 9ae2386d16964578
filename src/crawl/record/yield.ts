// What a fetched page shows the trap detector.
import type { Link } from '../../url/parse.ts';
import { staysInTree } from '../policy/traps/folder-listing.ts';
import type { Sample } from '../policy/traps/side-pages.ts';
import type { TrapDetector } from '../policy/traps/trap-detector.ts';
import type { FetchedPage } from './page.ts';

/** Any page can be had in these forms too, so new bytes in them are no sign of life. */
const GENERATED = /^text\/(calendar|css|html)|xml$|json$|javascript$/;

/** The links of a page that had not been seen, and will be fetched. */
export class Finds {
  readonly unseen: Link[] = [];
  /** How many of them lead to side pages, and how many of the rest say `nofollow`. */
  sidePages = 0;
  otherNofollow = 0;
  /** The folder that the page lists, if it is a server's listing. */
  folder: string | null = null;
}

/** A PDF, a picture or another file, which the loop does not read. */
function isDocument({ entry, exchange, facts, parsed }: FetchedPage): boolean {
  const isFile = facts.format === 'other' && !GENERATED.test(facts.mediaType ?? '');
  return isFile && entry.kind === 'page' && exchange.status === 200 && parsed.bytes > 0;
}

/** Null if the page says nothing of its kind, as a redirect does. */
function sampleOf(page: FetchedPage, { unseen, sidePages, otherNofollow }: Finds): Sample | null {
  const { entry, exchange, facts, news, parsed } = page;
  if (exchange.status >= 300 && exchange.status < 400) return null;
  const signs = Number(facts.noindex) + Number(facts.nofollow || entry.notes.nofollow === true);
  const isPage = exchange.status < 300 && !parsed.blockPage;
  if (signs === 0) return isPage ? 'content' : null;

  const ledOn = unseen.length > sidePages + otherNofollow;
  const hasQuery = entry.key.includes('?');
  const isPageSource = facts.mediaType === 'text/plain' && hasQuery;
  if (isPage && (ledOn || (isDocument(page) && !isPageSource))) return 'content';
  // Edit forms and differences quote their page in other pieces, which pass for new prose.
  if (signs === 2 && hasQuery) return 'disowned twice';
  // Where only the link is disowned, a few fields of its own make a page worth having.
  if (news && (news.prose || (news.fresh && !facts.noindex))) return 'disowned prose';
  return signs === 2 ? 'disowned twice' : 'disowned';
}

/** For a page that has been fetched for the first time. */
export function noteYield(traps: TrapDetector, page: FetchedPage, finds: Finds, isDuplicate: boolean): void {
  const { entry, news } = page;
  const { sideKind } = entry.notes;
  // A page's own side pages do not make it part of an endless space, unless they have side pages in turn.
  const ledToUnseen = finds.unseen.length > (sideKind === undefined ? finds.sidePages : 0);
  const isFiniteListing = finds.folder !== null && staysInTree(finds.folder, finds.unseen);
  if (news) traps.notePage(entry, news, finds.unseen, ledToUnseen && !isFiniteListing);
  else if (!isDuplicate && isDocument(page)) traps.noteDocument(entry);
  if (sideKind === undefined) return;
  const sample = sampleOf(page, finds);
  if (sample !== null) traps.noteSample(entry.origin, sideKind, sample);
}
