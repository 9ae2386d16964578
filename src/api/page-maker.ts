import { buffer } from 'node:stream/consumers';
import type { RecordSource } from '../archive/record-stream.ts';
import { DraglineError, messageOf } from '../base/errors.ts';
import { outgrowsContent, readBody, readContent } from '../corpus/content.ts';
import type { Content } from '../corpus/corpus.ts';
import { holdRecords } from '../corpus/held-content.ts';
import type { OpenCrawl } from '../corpus/open.ts';
import type { Settings } from '../crawl/options/table.ts';
import { storedRow } from '../export/fields.ts';
import { faultMessage } from '../extract/documents/conversion.ts';
import { lacksTitle, withTitle } from '../extract/documents/titles.ts';
import type { Element } from '../extract/dom.ts';
import type { PageView } from '../extract/page-view.ts';
import type { Schema, SchemaJson } from '../extract/schema/index.ts';
import type { Templates } from '../extract/templates.ts';
import { decodeText, typingEncoding } from '../scan/charset.ts';
import { formatCursor, type Position, writerOf } from '../store/pages.ts';
import type { StoredPage } from '../store/reader.ts';
import { Follower, type Listener } from './follower.ts';
import type { Match, Page } from './page.ts';

/** Such a body is read anew each time, and has no limit to its size. */
const LARGE_BODY = 1e6;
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
  private readonly follower: Follower;
  private made = 0;

  private readonly inputs = once(async () => (await import('../corpus/inputs.ts')).Inputs.open(this.crawl.store));

  constructor(
    private readonly crawl: OpenCrawl,
    settings: Settings,
    listener: Listener,
    /** Where the reader stands. It moves on with each page. */
    private readonly position: Position = new Map(),
  ) {
    this.follower = new Follower(crawl.store, settings, listener);
  }

  /** A page that reads the archive when it is asked to. */
  lazy(stored: StoredPage): Page {
    return this.make(stored, this.crawl.files);
  }

  /** A page that holds its bytes, and so outlives the crawl and its folder. */
  async loaded(stored: StoredPage): Promise<Page> {
    if (RELEARN_AT.includes(++this.made)) this.templates = undefined;
    const records = await holdRecords(this.crawl.files, stored);
    return this.make(lacksTitle(stored) ? await withTitle(this.crawl, stored) : stored, records);
  }

  close(): void {
    this.follower.isClosed = true;
  }

  private make(stored: StoredPage, records: RecordSource): Page {
    const { url } = stored;
    const content = once(async () => (await readContent(records, stored)) ?? NOTHING);
    const body = async (): Promise<Buffer> => {
      const held = Number(stored.bytes) > LARGE_BODY ? null : await content();
      return held && !outgrowsContent(held) ? held.body : buffer(readBody(records, stored));
    };
    const view = once(async () => new (await import('../extract/page-view.ts')).PageView({ url, ...(await content()) }));
    const fullView = once(async () => ((await view()).kind?.isConverted ? this.converted(url, await content()) : view()));
    const mainView = once(async () => Object.assign(await fullView(), { template: await this.templateFor(url) }));
    const html = async (): Promise<string> => decodeText(await body(), (await content()).headers['content-type']);
    const viewWithEncoding = async (): Promise<{ view: PageView; encoding: string }> => {
      const { body, headers } = await content();
      return { view: await view(), encoding: typingEncoding(body, headers['content-type']) };
    };
    const methods: Omit<Page, keyof ReturnType<typeof storedRow> | 'cursor'> = {
      input: async () => (await (await this.inputs()).of([stored]))[0],
      headers: async () => (await content()).headers,
      body,
      html,
      json: async () => parseJson(await html(), stored),
      text: async (choice) => (await mainView()).text(choice),
      markdown: async (choice) => (await mainView()).markdown(choice),
      links: async () => (await view()).links(),
      meta: async () => (await fullView()).meta(),
      structured: async () => (await view()).structured(),
      product: async () => (await view()).product(),
      business: async () => (await view()).business(),
      select: async (css) => matchesOf(await view(), css),
      records: async <Shape>(json: SchemaJson) => {
        const schema = this.schemas.get(json) ?? (await import('../extract/schema/index.ts')).compileSchema(json);
        this.schemas.set(json, schema);
        if (!schema.matches(url)) return [];
        const response = await view();
        return (schema.read(response, url) ?? schema.apply(response.document(), url)) as Shape[];
      },
      // As the callback of `forEach`, it gets an index for its options.
      follow: (target, options) => this.follower.follow(stored, target, typeof options === 'number' ? {} : (options ?? {})),
      submit: (css, values, options) => this.follower.submit(stored, viewWithEncoding, css, values ?? {}, options ?? {}),
    };
    this.position.set(writerOf(stored.id), stored.id);
    // Adding the fields to an object that already has its own prototype would cost V8 a new shape for each.
    const fields = Object.assign(storedRow(stored), { cursor: formatCursor(this.position) });
    return Object.setPrototypeOf(fields, methods);
  }

  private async converted(url: string, content: Content): Promise<PageView> {
    const view = await (await import('../extract/page-view.ts')).PageView.open({ url, ...content });
    if (view.fault) this.crawl.warn(faultMessage(url, view.fault));
    return view;
  }

  /** A page that outlives its crawl is read on its own. */
  private async templateFor(url: string): Promise<PageView['template']> {
    const { Templates } = await import('../extract/templates.ts');
    if (this.follower.isClosed) return undefined;
    this.templates ??= Templates.of(this.crawl);
    return this.templates.for(url);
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
  const matchOf = (element: Element): Match => {
    const fields = {
      text: textOf(element),
      get html(): string {
        return htmlOf(element);
      },
      attributes: { ...element.attribs },
    };
    // It is not enumerable, so that a match is still plain data to whatever prints, clones or compares it.
    return Object.defineProperty(fields, 'select', { value: (inner: string) => view.select(inner, element).map(matchOf) }) as Match;
  };
  return view.select(css).map(matchOf);
}
