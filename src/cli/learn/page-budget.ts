// Turns responses into the trees that `learn` compares, within a bound on the memory of all of them.
import { DraglineError, messageOf } from '../../base/errors.ts';
import { formatCount, plural } from '../../base/units.ts';
import { parseHtml } from '../../extract/dom.ts';
import type { Page } from '../../extract/learn/from-examples.ts';
import { type Shortened, shortenLists } from '../../extract/learn/shorten.ts';
import { type PageSource, PageView } from '../../extract/page-view.ts';
import { JsonNode } from '../../extract/schema/json.ts';
import { tell, warn } from '../output.ts';

/** In elements and runs of text, after long lists are shortened. */
const MOST_NODES_IN_PAGE = 100_000;
const MOST_NODES = 400_000;
/** A tree keeps all its page's markup alive, so this many characters of that weigh as much as a node. */
const CHARACTERS_FOR_NODE = 200;
/** Of a response that is JSON. */
const BYTES_FOR_NODE = 50;

export class PageBudget {
  /** Whether any page came, be it kept or not. */
  wasOffered = false;
  private spent = 0;
  private shortened = 0;
  private leftOut = 0;

  /** `wanted` has the example values, by source. A page with examples must fit, and any other may be left out. */
  constructor(private readonly wanted: Map<string, string[]> = new Map()) {}

  /** Null if the page is left out. */
  pageOf(source: string, response: PageSource): Page | null {
    this.wasOffered = true;
    const isExample = this.wanted.has(source);
    const page = this.shorten(source, response);
    if (!page) return null;
    const cost = page.nodes + page.html.length / CHARACTERS_FOR_NODE;
    if (this.spent + cost > MOST_NODES) {
      if (isExample) throw new DraglineError(`With ${source}, the examples' pages are over ${limitOf(MOST_NODES)}. Give fewer pages.`);
      this.leftOut++;
      return null;
    }
    this.spent += cost;
    this.shortened += Number(page.isShorter);
    return { source, url: response.url, document: parseHtml(page.html), json: page.json };
  }

  report(): void {
    if (this.shortened > 0)
      tell(`Learning from the ends of the long lists in ${plural(this.shortened, 'page')}. The counts below are of those ends.`);
    if (this.leftOut > 0) tell(`Left out ${plural(this.leftOut, 'page')}, since the others reach ${limitOf(MOST_NODES)}.`);
  }

  private shorten(source: string, response: PageSource): (Shortened & Pick<Page, 'json'>) | null {
    try {
      const view = new PageView(response);
      if (view.kind?.isConverted) throw new DraglineError('It is not a web page, so it has nothing for a schema to select.');
      const value = view.json();
      if (value !== null)
        return { html: '', nodes: response.body.length / BYTES_FOR_NODE, isShorter: false, json: new JsonNode(value, null) };
      const page = shortenLists(view.flat(), this.wanted.get(source));
      if (page.nodes > MOST_NODES_IN_PAGE) throw new DraglineError(`The page is over ${limitOf(MOST_NODES_IN_PAGE)} for learning.`);
      return page;
    } catch (error) {
      if (!(error instanceof DraglineError)) throw error;
      if (this.wanted.has(source)) throw new DraglineError(`${source}: ${messageOf(error)}`);
      warn(`${source} was left out. ${messageOf(error)}`);
      return null;
    }
  }
}

const limitOf = (nodes: number): string => `the limit of ${formatCount(nodes)} elements and texts`;
