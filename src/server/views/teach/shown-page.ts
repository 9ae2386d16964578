// A stored page as the Teach screen's frame draws it. Whatever could run, load or lead away is left out, and the styles and
// pictures that the crawl holds are put in. The frame's own policy would stop all that too: see guard.ts.
import { UsageError } from '../../../base/errors.ts';
import { longPattern } from '../../../base/long-pattern.ts';
import { formatCount } from '../../../base/units.ts';
import type { Corpus } from '../../../corpus/corpus.ts';
import { type AnyNode, baseUrl, childElements, type Element, isTag, isText, nameSet } from '../../../extract/dom.ts';
import { unitsOf } from '../../../extract/learn/units.ts';
import type { ShownElement, ShownPage, ShownText } from '../../lesson-shapes.ts';
import { Embedder } from './embedder.ts';
import { nodesOf, type ShelvedPage } from './shelf.ts';

const MOST_NODES = 100_000;
const HTML = 'http://www.w3.org/1999/xhtml';

const LEFT_OUT = nameSet(`
  script template title base meta link iframe frame frameset fencedframe portal object embed applet param source track audio noembed
  noframes animate animatemotion animatetransform set discard feimage image`);
/** Attributes that run, load, lead away or take the focus. */
const ACTIVE = longPattern('i')`
  ^(on.*|(xlink:)?href|src|srcset|srcdoc|poster|background|data|(form)?action|ping|attributionsrc|manifest|
  target|download|nonce|is|autofocus|autoplay|contenteditable|inert|disabled)$`;

const isStyleSheet = ({ name, attribs }: Element): boolean => name === 'link' && /^\s*stylesheet\s*$/i.test(attribs.rel ?? '');

/** To the DOM, `x:script` is a script. And a frame that runs a script of ours would hide what is in `noscript`. */
const tagOf = ({ name }: Element): string => (/^[a-z][\w-]*$/i.test(name) && name !== 'noscript' ? name : 'span');

class Drawing {
  missingStyles = 0;
  private readonly ids: Map<AnyNode, number>;
  private readonly withParts: Set<AnyNode | null>;
  private readonly base: string;

  constructor(
    { document, url }: ShelvedPage,
    private readonly embedder: Embedder,
  ) {
    this.ids = new Map(nodesOf(document).map((node, id) => [node, id]));
    if (this.ids.size > MOST_NODES) {
      throw new UsageError(`${url} has over ${formatCount(MOST_NODES)} elements and texts, which is too many to point at.`);
    }
    const runs = unitsOf(document).filter(({ node }) => isText(node) && node.parent?.children.length !== 1);
    this.withParts = new Set(runs.map(({ node }) => node.parent));
    this.base = baseUrl(document, url);
  }

  async draw(element: Element): Promise<ShownElement> {
    const children: (ShownElement | ShownText)[] = [];
    for (const child of element.children) {
      if (isText(child)) children.push({ id: this.idOf(child), text: child.data });
      else if (!isTag(child)) continue;
      else if (child.name === 'style' || isStyleSheet(child)) children.push(await this.drawStyles(child));
      else if (!LEFT_OUT.has(child.name.toLowerCase())) children.push(await this.draw(child));
    }
    return {
      id: this.idOf(element),
      tag: tagOf(element),
      ...(element.namespace !== HTML && { namespace: element.namespace }),
      attributes: await this.attributesOf(element),
      children,
      ...(this.withParts.has(element) && { hasParts: true }),
    };
  }

  private idOf(node: AnyNode): number {
    return this.ids.get(node) as number;
  }

  private async drawStyles(element: Element): Promise<ShownElement> {
    const { href = '', media } = element.attribs;
    const written = element.children.map((child) => (isText(child) ? child.data : '')).join('');
    const css = element.name === 'style' ? await this.embedder.inCss(written, this.base) : await this.embedder.styleSheet(href, this.base);
    if (css === null) this.missingStyles++;
    const id = this.idOf(element);
    return { id, tag: 'style', attributes: media ? [['media', media]] : [], children: [{ id, text: css ?? '' }] };
  }

  private async attributesOf({ name: tag, attribs }: Element): Promise<ShownElement['attributes']> {
    const attributes = new Map(Object.entries(attribs).filter(([name]) => !ACTIVE.test(name)));
    // These names would become properties of the frame's `document`.
    if (tag === 'img' || tag === 'form') attributes.delete('name');
    if (attribs.style) attributes.set('style', await this.embedder.inCss(attribs.style, this.base));
    // Styles know a link by its having an address.
    if (tag === 'a' && 'href' in attribs) attributes.set('href', '#');
    const symbol = attribs.href ?? attribs['xlink:href'];
    if (tag === 'use' && symbol?.startsWith('#')) attributes.set('href', symbol);
    if (tag === 'img') {
      const picture =
        (await this.embedder.dataUrl(attribs['data-src'], this.base)) ?? (await this.embedder.dataUrl(attribs.src, this.base));
      if (picture) attributes.set('src', picture);
    }
    return [...attributes];
  }
}

export async function showPage(corpus: Corpus, page: ShelvedPage): Promise<ShownPage> {
  const drawing = new Drawing(page, new Embedder(corpus));
  const root = await drawing.draw(childElements(page.document)[0]);
  return { url: page.url, version: page.version, root, missingStyles: drawing.missingStyles };
}
