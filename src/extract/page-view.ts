// Everything that can be read from one response. Each part is worked out when it is first asked for, and once.

import { requireLazily } from '../base/built.ts';
import { messageOf, UsageError } from '../base/errors.ts';
import { once } from '../base/once.ts';
import { type Anchor, scanAnchors } from '../scan/anchors.ts';
import { decodeText } from '../scan/charset.ts';
import { parseHtml } from '../scan/html-parser.ts';
import { type DocumentKind, documentKind } from '../scan/kinds.ts';
import { sniffMediaType } from '../scan/media-type.ts';
import { type Business, findBusiness } from './business/index.ts';
import type { ContentChoice } from './content/choice.ts';
import type { SiteTemplate } from './content/choose/template.ts';
import type { MarkdownDraft } from './content/draft.ts';
import { type MainContent, mainContent, plainContent, wholeContent } from './content/index.ts';
import { parseMarkdown } from './content/markdown-source.ts';
import { shortfallOf } from './content/shortfall.ts';
import type { OutlinedMarkdown } from './content/write/sections.ts';
import type { Conversion, DocumentFault } from './documents/conversion.ts';
import type { AnyNode, Document, Element } from './dom.ts';
import type { FlatDocument } from './flat/document.ts';
import { baseUrl, titleOf } from './flat/head.ts';
import { parseBody, parseMarkup } from './flat/parse.ts';
import { type PageMeta, pageMeta } from './meta/index.ts';
import { findProduct, type Product } from './product/index.ts';
import { type StructuredData, structuredData } from './structured/index.ts';
import { jsonBody } from './values/json-body.ts';

export interface PageSource {
  url: string;
  /** By lower-case name. */
  headers: Record<string, string>;
  /** Unchunked and unpacked, not yet decoded. */
  body: Buffer;
}

/** A response that is not HTML has an empty document. Other documents have only their content; other types have none. */
export class PageView {
  readonly mediaType: string | null;
  /** Null for a response that is no document. */
  readonly kind: DocumentKind | null;
  readonly isHtml: boolean;
  private conversion: Conversion | undefined;
  private lastContent: (ContentChoice & { found: MainContent }) | undefined;

  constructor(
    private readonly source: PageSource,
    /** It may be set later, until the content is first asked for. */
    public template?: SiteTemplate,
  ) {
    this.mediaType = sniffMediaType(source.body, source.headers['content-type']);
    this.kind = documentKind(this.mediaType, source.body);
    this.isHtml = this.kind?.isHtml ?? false;
  }

  /** A view that can also read a PDF or a Word file, which another thread converts first. */
  static async open(source: PageSource, template?: SiteTemplate): Promise<PageView> {
    const view = new PageView(source, template);
    if (!view.kind?.isConverted) return view;
    const { converter } = await import('./documents/converter.ts');
    view.conversion = await converter.convert({ format: view.kind.name, body: source.body, metaOnly: false });
    return view;
  }

  /** Why some or all of a converted document's text is missing. */
  get fault(): DocumentFault | null {
    return this.conversion?.fault ?? null;
  }

  /** False for what is no document, and for one of which nothing could be read. */
  get hasText(): boolean {
    return this.kind !== null && this.conversion?.html !== null;
  }

  /** The body as text, whatever its type. */
  readonly html: () => string = once(() => decodeText(this.source.body, this.source.headers['content-type']));
  /** Null for a response that is not JSON. */
  readonly json: () => unknown = once(() => jsonBody(this.mediaType, this.html));
  readonly flat: () => FlatDocument = once(() =>
    this.isHtml ? parseBody(this.source.body, this.source.headers['content-type'], this.kind?.name === 'xhtml') : parseMarkup(''),
  );
  /** The tree that a browser builds, for schemas and `select`. All else reads the flat document. */
  readonly document: () => Document = once(() => parseHtml(this.isHtml ? this.html() : ''));
  readonly title: () => string | null = once(() => this.conversion?.meta.headline ?? titleOf(this.flat()));
  readonly structured: () => StructuredData = once(() => structuredData(this.flat(), this.source.url));
  readonly product: () => Product | null = once(() => findProduct(this.flat(), this.source.url));
  readonly business: () => Business | null = once(() => findBusiness(this.flat(), this.source.url));

  readonly meta: () => PageMeta = once(
    () => this.conversion?.meta ?? pageMeta(this.flat(), this.source.url, this.source.headers['content-language']),
  );

  readonly links: () => Anchor[] = once(() => {
    const { url } = this.source;
    return scanAnchors({ ...this.source, url: url.startsWith('file:') ? baseUrl(this.flat(), url) : url });
  });

  text(choice?: ContentChoice): string {
    return this.content(choice).text();
  }

  markdown(choice?: ContentChoice): string {
    return this.content(choice).markdown();
  }

  markdownDraft(choice?: ContentChoice): MarkdownDraft {
    return this.content(choice).markdownDraft();
  }

  outlinedMarkdown(choice?: ContentChoice): OutlinedMarkdown {
    return this.content(choice).outlinedMarkdown();
  }

  /** Whether the content came out empty or nearly so; 'scripts' if rendering the page would probably help. */
  shortfall(choice?: ContentChoice): 'scripts' | 'empty' | DocumentFault | null {
    if (!this.isHtml) return this.fault;
    return shortfallOf(this.flat(), this.content(choice), choice?.content !== undefined);
  }

  private content({ content, omit }: ContentChoice = {}): MainContent {
    const last = this.lastContent;
    if (last && last.content === content && last.omit === omit) return last.found;
    this.lastContent = { content, omit, found: this.findContent({ content, omit }) };
    return this.lastContent.found;
  }

  private findContent(choice: ContentChoice): MainContent {
    const { url } = this.source;
    if (this.kind?.name === 'text') return plainContent(this.html());
    if (this.kind?.name === 'markdown') return wholeContent(parseMarkdown(this.html()), url);
    if (this.kind?.isConverted) return wholeContent(parseMarkup(this.convertedHtml()), url);
    return mainContent(this.flat(), url, choice, { template: this.template });
  }

  private convertedHtml(): string {
    if (!this.conversion) throw new Error('Only a view from PageView.open has the text of a PDF or a Word file.');
    return this.conversion.html ?? '';
  }

  select(css: string, within?: Element): Element[] {
    const { selectAll } = requireLazily('css-select') as typeof import('css-select');
    const document = this.document();
    try {
      return selectAll<AnyNode, Element>(css, within ?? document);
    } catch (error) {
      throw new UsageError(`"${css}" is not a CSS selector: ${messageOf(error)}`);
    }
  }
}
