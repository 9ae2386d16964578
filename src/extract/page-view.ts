// Everything that can be read from one response. Each part is worked out when it is first asked for, and once.
import { selectAll } from 'css-select';
import { messageOf, UsageError } from '../base/errors.ts';
import { type Anchor, scanAnchors } from '../scan/anchors.ts';
import { decodeText } from '../scan/charset.ts';
import { type DocumentKind, documentKind } from '../scan/kinds.ts';
import { sniffMediaType } from '../scan/media-type.ts';
import { type Business, findBusiness } from './business/index.ts';
import type { ContentChoice } from './content/choice.ts';
import { ADDRESS_MARK, type MarkdownDraft } from './content/draft.ts';
import { type MainContent, type MarkdownOptions, mainContent, plainContent } from './content/index.ts';
import type { SiteTemplate } from './content/template.ts';
import { type AnyNode, type Document, type Element, parseHtml } from './dom.ts';
import type { FlatDocument } from './flat/document.ts';
import { baseUrl, titleOf } from './flat/head.ts';
import { parseBody, parseMarkup } from './flat/parse.ts';
import { type PageMeta, pageMeta } from './meta/index.ts';
import { findProduct, type Product } from './product/index.ts';
import { type StructuredData, structuredData } from './structured/index.ts';

export interface PageSource {
  url: string;
  /** By lower-case name. */
  headers: Record<string, string>;
  /** Unchunked and unpacked, not yet decoded. */
  body: Buffer;
}

function once<Value>(compute: () => Value): () => Value {
  let known: { value: Value } | undefined;
  return () => {
    known ??= { value: compute() };
    return known.value;
  };
}

/** A response that is not HTML has an empty document. Plain text is its own content; other types have none. */
export class PageView {
  readonly mediaType: string | null;
  /** Null for a response that is no document. */
  readonly kind: DocumentKind | null;
  readonly isHtml: boolean;

  constructor(
    private readonly source: PageSource,
    private readonly template?: SiteTemplate,
  ) {
    this.mediaType = sniffMediaType(source.body, source.headers['content-type']);
    this.kind = documentKind(this.mediaType, source.body);
    this.isHtml = this.kind?.isHtml ?? false;
  }

  /** The body as text, whatever its type. */
  readonly html: () => string = once(() => decodeText(this.source.body, this.source.headers['content-type']));
  readonly document: () => Document = once(() => parseHtml(this.isHtml ? this.html() : ''));
  readonly flat: () => FlatDocument = once(() =>
    this.isHtml ? parseBody(this.source.body, this.source.headers['content-type'], /xml/.test(this.mediaType ?? '')) : parseMarkup(''),
  );
  readonly title: () => string | null = once(() => titleOf(this.flat()));
  readonly structured: () => StructuredData = once(() => structuredData(this.flat(), this.source.url));
  readonly product: () => Product | null = once(() => findProduct(this.flat(), this.source.url));
  readonly business: () => Business | null = once(() => findBusiness(this.flat(), this.source.url));

  readonly meta: () => PageMeta = once(() => pageMeta(this.flat(), this.source.url, this.source.headers['content-language']));

  readonly links: () => Anchor[] = once(() => {
    const { url } = this.source;
    return scanAnchors({ ...this.source, url: url.startsWith('file:') ? baseUrl(this.flat(), url) : url });
  });

  private readonly content: () => MainContent = once(() =>
    this.kind && !this.isHtml ? plainContent(this.html()) : mainContent(this.document(), { url: this.source.url, template: this.template }),
  );

  text(choice?: ContentChoice): string {
    return this.chosen(choice).text();
  }

  markdown(choice?: ContentChoice & MarkdownOptions): string {
    return this.chosen(choice).markdown(choice);
  }

  markdownDraft(choice?: ContentChoice): MarkdownDraft {
    const urls: string[] = [];
    const written = this.chosen(choice).markdown({ rewriteLink: (url) => `\uffff${urls.push(url) - 1}\uffff` });
    return { draft: written.replace(/\uffff(\d+)\uffff/g, (_, i) => ADDRESS_MARK + urls[i] + ADDRESS_MARK), sections: new Map() };
  }

  /** Whether the content came out empty or nearly so; 'scripts' if rendering the page would probably help. */
  shortfall(choice?: ContentChoice): 'scripts' | 'empty' | null {
    if (this.text(choice).length >= (choice?.content === undefined ? 20 : 1)) return null;
    return this.select('script').length > 0 ? 'scripts' : 'empty';
  }

  private chosen({ content, omit }: ContentChoice = {}): MainContent {
    if (!this.isHtml || (content === undefined && omit === undefined)) return this.content();
    const copy = new PageView(this.source);
    for (const element of omit === undefined ? [] : copy.select(omit)) element.children = [];
    const within = content === undefined ? undefined : new Set(copy.select(content));
    return mainContent(copy.document(), { url: this.source.url, template: this.template, within });
  }

  select(css: string): Element[] {
    try {
      return selectAll<AnyNode, Element>(css, this.document());
    } catch (error) {
      throw new UsageError(`"${css}" is not a CSS selector: ${messageOf(error)}`);
    }
  }
}
