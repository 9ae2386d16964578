import { DraglineError, messageOf, UsageError } from '../base/errors.ts';
import type { Content } from '../corpus/corpus.ts';
import { holdContent } from '../corpus/held-content.ts';
import type { OpenCrawl } from '../corpus/open.ts';
import type { Settings } from '../crawl/options/table.ts';
import { Priority } from '../crawl/policy/priority.ts';
import { Rules } from '../crawl/policy/rules.ts';
import { storedRow } from '../export/fields.ts';
import type { PageView } from '../extract/page-view.ts';
import type { Schema } from '../extract/schema/index.ts';
import type { Templates } from '../extract/templates.ts';
import { decodeText } from '../scan/charset.ts';
import { formatCursor, type Position, writerOf } from '../store/pages.ts';
import type { StoredPage } from '../store/reader.ts';
import { resolveUrl, toLink } from '../url/parse.ts';
import type { Match, Page } from './page.ts';

const LARGEST_DATA = 100_000;
const NOTHING: Content = { status: 0, headers: {}, body: Buffer.alloc(0) };
/** While a crawl is young, its sites' templates are learnt again each time it has grown this much. */
const RELEARN_AT = [8, 32, 256];

function once<Value>(compute: () => Promise<Value>): () => Promise<Value> {
  let result: Promise<Value> | undefined;
  return () => {
    result ??= compute();
    return result;
  };
}

/** Turns stored versions into the library's pages. Each part of a page, and the code for it, loads when it is asked for. */
export class PageMaker {
  private templates: Templates | undefined;
  private readonly schemas = new WeakMap<object, Schema>();
  private readonly rules: Rules;
  private made = 0;
  private closed = false;

  private readonly inputs = once(async () => (await import('../corpus/inputs.ts')).Inputs.open(this.crawl.store));

  constructor(
    private readonly crawl: OpenCrawl,
    settings: Settings,
    private readonly onFollow: (write: Promise<unknown>) => void = () => {},
    /** Where the reader stands. It moves on with each page. */
    private readonly position: Position = new Map(),
  ) {
    this.rules = new Rules({ ...settings, scope: 'any' });
  }

  /** A page that reads the archive when it is asked to. */
  lazy(stored: StoredPage): Page {
    return this.make(stored, async () => (await this.crawl.content(stored)) ?? NOTHING);
  }

  /** A page that holds its bytes, and so outlives the crawl and its folder. */
  async loaded(stored: StoredPage): Promise<Page> {
    if (RELEARN_AT.includes(++this.made)) this.templates = undefined;
    const read = await holdContent(this.crawl.files, stored);
    return this.make(stored, async () => (await read()) ?? NOTHING);
  }

  close(): void {
    this.closed = true;
  }

  private make(stored: StoredPage, read: () => Promise<Content>): Page {
    const { url } = stored;
    const content = once(read);
    const view = once(async () => new (await import('../extract/page-view.ts')).PageView({ url, ...(await content()) }));
    const mainView = once(async () => Object.assign(await view(), { template: await this.templateFor(url) }));
    const html = async (): Promise<string> => decodeText((await content()).body, (await content()).headers['content-type']);
    const methods: Omit<Page, keyof ReturnType<typeof storedRow> | 'data' | 'cursor'> = {
      input: async () => (await (await this.inputs()).of([stored]))[0],
      headers: async () => (await content()).headers,
      body: async () => (await content()).body,
      html,
      json: async () => parseJson(await html(), stored),
      text: async (choice) => (await mainView()).text(choice),
      markdown: async (choice) => (await mainView()).markdown(choice),
      links: async () => (await view()).links(),
      meta: async () => (await view()).meta(),
      structured: async () => (await view()).structured(),
      product: async () => (await view()).product(),
      business: async () => (await view()).business(),
      select: async (css) => matchesOf(await view(), css),
      records: async (json) => {
        const schema = this.schemas.get(json) ?? (await import('../extract/schema/index.ts')).compileSchema(json);
        this.schemas.set(json, schema);
        return schema.matches(url) ? schema.apply((await view()).document(), url) : [];
      },
      follow: (target, options) => this.follow(stored, String(target), options?.data),
    };
    this.position.set(writerOf(stored.id), stored.id);
    // Adding the fields to an object that already has its own prototype would cost V8 a new shape for each.
    const fields = Object.assign(storedRow(stored), { data: stored.data, cursor: formatCursor(this.position) });
    return Object.setPrototypeOf(fields, methods);
  }

  /** A page that outlives its crawl is read on its own. */
  private async templateFor(url: string): Promise<PageView['template']> {
    const { Templates } = await import('../extract/templates.ts');
    if (this.closed) return undefined;
    this.templates ??= Templates.of(this.crawl);
    return this.templates.for(url);
  }

  private follow(from: StoredPage, target: string, data: unknown): Promise<void> {
    const url = resolveUrl(target, from.url);
    if (url === null) throw new UsageError(`follow() takes an HTTP URL, not "${target}".`);
    if ((JSON.stringify(data)?.length ?? 0) > LARGEST_DATA) throw new UsageError('follow() takes at most 100KB of data.');
    if (this.closed) throw new UsageError('follow() came after the crawl had ended.');
    const lane = this.rules.priorityOf(url) ?? Priority.high;
    const notes = data === undefined ? { chosen: true } : { chosen: true, data: JSON.parse(JSON.stringify(data)) };
    const discovery = {
      link: toLink(url),
      kind: 'page',
      depth: from.depth + 1,
      lane,
      via: from.id,
      root: from.root ?? null,
      notes,
    } as const;
    const write = this.crawl.store.apply({ discoveries: [discovery] }, Date.now()).then(() => {});
    this.onFollow(write);
    return write;
  }
}

function parseJson<Value>(text: string, { url, status, error }: StoredPage): Value {
  try {
    return JSON.parse(text);
  } catch (fault) {
    throw new DraglineError(`${url} (${status ?? error}) is not JSON: ${messageOf(fault)}`);
  }
}

async function matchesOf(view: PageView, css: string): Promise<Match[]> {
  const { htmlOf, textOf } = await import('../extract/dom.ts');
  return view.select(css).map((element) => ({
    text: textOf(element),
    get html(): string {
      return htmlOf(element);
    },
    attributes: { ...element.attribs },
  }));
}
