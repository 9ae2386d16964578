// What each kind of folder export holds, and under which extensions.
import { dependsOnBody, mayBeHtml, possibleKindOf } from '../../scan/kinds.ts';
import { isHtmlType } from '../../scan/media-type.ts';
import type { Kind, StoredPage } from '../../store/reader.ts';
import { isSuccess } from '../selection.ts';

export interface Layout {
  /** The name of the list of its files. */
  manifest: string;
  /** Whether `/` and `/index.html` with the same content are one file. */
  mergesTwins: boolean;
  /** What comes along with the pages. */
  needed: Kind[];
  holds(page: StoredPage): boolean;
  /** Whether a page that it holds gets a file whatever its body is. */
  isSureOfFile(page: StoredPage): boolean;
  /** The extension for a page's file, given the one in its URL. */
  extension(page: StoredPage, own: string): string;
}

/** With no server to name a file's type, a browser goes by its extension. The first is given where the URL has none of them. */
const EXTENSIONS: [RegExp, string[]][] = [
  [/^text\/html$/, ['.html', '.htm']],
  [/xhtml/, ['.xhtml']],
  [/\/css$/, ['.css']],
  [/(java|ecma)script$/, ['.js', '.mjs']],
  [/svg/, ['.svg']],
  [/\/png$/, ['.png']],
  [/\/jpeg$/, ['.jpg', '.jpeg']],
  [/\/gif$/, ['.gif']],
  [/\/webp$/, ['.webp']],
  [/\/avif$/, ['.avif']],
  [/\/pdf$/, ['.pdf']],
];
/** These are only for a URL that has no extension. */
const DEFAULT_EXTENSIONS: [RegExp, string][] = [
  [/json$/, '.json'],
  [/xml$/, '.xml'],
  [/^text\//, '.txt'],
];
const PAGE_EXTENSION = /^\.([sx]?html?|php\d?|aspx?|jsp|cfm|md|markdown)$/i;

function mirrorExtension({ contentType }: StoredPage, own: string): string {
  const type = contentType ?? '';
  const fitting = EXTENSIONS.find(([pattern]) => pattern.test(type))?.[1];
  if (fitting) return fitting.includes(own.toLowerCase()) ? own : own + fitting[0];
  // What was served as text must not be opened as a page.
  if (/^\.([sx]?html?|svg)$/i.test(own)) return own + (mayBeHtml(type) ? '.xml' : '.txt');
  return own || (DEFAULT_EXTENSIONS.find(([pattern]) => pattern.test(type))?.[1] ?? '');
}

/** Half a video or a script would pass for the file. Half a page can still be read, and leads to the others. */
const isMirrored = (page: StoredPage): boolean => isSuccess(page) && (!page.truncated || isHtmlType(page.contentType));

export const LAYOUTS: Record<'markdown' | 'mirror', Layout> = {
  markdown: {
    manifest: '.dragline-markdown',
    mergesTwins: true,
    needed: [],
    holds: (page) => isSuccess(page) && page.kind === 'page' && possibleKindOf(page) !== null,
    isSureOfFile: (page) => !dependsOnBody(page.contentType),
    extension: (_, own) => (PAGE_EXTENSION.test(own) ? '.md' : `${own}.md`),
  },
  mirror: {
    manifest: '.dragline-mirror',
    mergesTwins: false,
    needed: ['asset', 'resource'],
    holds: isMirrored,
    isSureOfFile: () => true,
    extension: mirrorExtension,
  },
};
