// parse5 builds the tree that a browser builds, so a selector copied from a browser's inspector works. htmlparser2 is 2.8 times as
// fast, but implies no `tbody` and nested the text differently on 4 of 78 real pages. Both take quadratic time on deep nesting.
// The limits reach into parse5's parser class, which is why package.json pins its exact version.
import type { Document, Element } from 'domhandler';
import type { Parser, Token, Tokenizer, TreeAdapter } from 'parse5';
import type { Htmlparser2TreeAdapterMap } from 'parse5-htmlparser2-tree-adapter';
import { requireLazily } from '../base/built.ts';
import { DraglineError } from '../base/errors.ts';
import { formatCount } from '../base/units.ts';

type Parse5 = typeof import('parse5');

/** Elements nested deeper become siblings, as in a browser. So code that reads the tree may recurse. */
const MAX_DEPTH = 256;
/** Each unclosed `<b>` or `<font>` is opened again in every later paragraph, which a page could use to multiply its size. */
const MAX_REOPENED = 16;
/** An element with its text takes some 400 bytes. */
const MAX_ELEMENTS = 1_000_000;

const TEXT_END = /[<&\0\r]|$/g;
const SCRIPT_END = /[<\0\r]|$/g;
const VALUE_END = /["&\0\r]|$/g;
const SPACE = 0x20;
const MARKUP = [...'<&"'].map((char) => char.charCodeAt(0));

/** Takes ordinary characters a run at a time, where parse5 takes them one by one. Most of a page is scripts, styles and attributes. */
const skimmingTokenizer = (parse5: Parse5): typeof Tokenizer =>
  class extends parse5.Tokenizer {
    protected override _stateData(code: number): void {
      super._stateData(code);
      this.skim(code, TEXT_END);
    }

    protected override _stateScriptData(code: number): void {
      super._stateScriptData(code);
      this.skim(code, SCRIPT_END);
    }

    protected override _stateRawtext(code: number): void {
      super._stateRawtext(code);
      this.skim(code, SCRIPT_END);
    }

    protected override _stateAttributeValueDoubleQuoted(code: number): void {
      super._stateAttributeValueDoubleQuoted(code);
      this.skim(code, VALUE_END);
    }

    /** Only when `code` itself was taken as text. Leading white space is left alone, since the tree's rules depend on it. */
    private skim(code: number, end: RegExp): void {
      const { preprocessor } = this;
      if (code <= SPACE || MARKUP.includes(code) || this.runEnd !== preprocessor.pos + 1) return;
      end.lastIndex = this.runEnd;
      this.runEnd = end.exec(preprocessor.html)?.index ?? this.runEnd;
      preprocessor.pos = this.runEnd - 1;
    }
  };

const NO_ATTRIBUTES: Record<string, string> = Object.freeze(Object.create(null));

/** Of two attributes with one name, the first counts. An object with no prototype at all would be a hash table. */
function withAttributes(known: Record<string, string>, added: Token.Attribute[]): Record<string, string> {
  if (added.length === 0) return known;
  const attributes = Object.assign(Object.create(NO_ATTRIBUTES), known);
  for (const { name, value } of added) attributes[name] ??= value;
  return attributes;
}

/** parse5's adapter gives each element three hash tables and room for 17 children, which is two thirds of a large table's memory. */
function leanAdapter(adapter: TreeAdapter<Htmlparser2TreeAdapterMap>): TreeAdapter<Htmlparser2TreeAdapterMap> {
  const { Element } = requireLazily('domhandler') as typeof import('domhandler');
  const appendChild: typeof adapter.appendChild = (parent, child) => {
    if (parent.children.length > 0) return adapter.appendChild(parent, child);
    parent.children = [child];
    child.parent = parent;
  };
  return {
    ...adapter,
    appendChild,
    insertText: (parent, text) =>
      parent.children.length > 0 ? adapter.insertText(parent, text) : appendChild(parent, adapter.createTextNode(text)),
    createElement(name, namespace, attributes) {
      const element = new Element(name, withAttributes(NO_ATTRIBUTES, attributes), []);
      element.namespace = namespace;
      return element;
    },
    adoptAttributes(element, attributes) {
      element.attribs = withAttributes(element.attribs, attributes);
    },
  };
}

/** For each control, the form whose end tag had not yet come. In sloppy markup, as in a table, that form is not among its ancestors. */
const openForms = new WeakMap<Element, Element>();
const CONTROL = /^(?:input|button|select|textarea)$/;

export const openFormOf = (control: Element): Element | undefined => openForms.get(control);

function loadParser(): (text: string) => Document {
  const parse5: Parse5 = requireLazily('parse5');
  const { adapter } = requireLazily('parse5-htmlparser2-tree-adapter') as typeof import('parse5-htmlparser2-tree-adapter');
  const treeAdapter = leanAdapter(adapter);
  const SkimmingTokenizer = skimmingTokenizer(parse5);

  class BoundedParser extends parse5.Parser<Htmlparser2TreeAdapterMap> {
    override tokenizer: Tokenizer = new SkimmingTokenizer(this.options, this);
    private elements = 0;

    override onStartTag(token: Token.TagToken): void {
      if (this.openElements.stackTop >= MAX_DEPTH) this.closeCurrent();
      if (this.openElements.stackTop < 2 * MAX_DEPTH) super.onStartTag(token);
      this.forgetOldFormatting();
    }

    override onItemPush(node: Htmlparser2TreeAdapterMap['parentNode'], tagId: number, isTop: boolean): void {
      super.onItemPush(node, tagId, isTop);
      if (++this.elements > MAX_ELEMENTS) {
        throw new DraglineError(`The page is over the limit of ${formatCount(MAX_ELEMENTS)} elements for schemas and selectors.`);
      }
    }

    override _attachElementToTree(...args: Parameters<Parser<Htmlparser2TreeAdapterMap>['_attachElementToTree']>): void {
      super._attachElementToTree(...args);
      if (this.formElement && CONTROL.test(args[0].name)) openForms.set(args[0], this.formElement);
    }

    private forgetOldFormatting(): void {
      let entry = this.activeFormattingElements.newest;
      for (let count = 0; entry && 'element' in entry; count++, entry = entry.older) {
        if (count === MAX_REOPENED) this.activeFormattingElements.removeEntry(entry);
      }
    }

    private closeCurrent(): void {
      const { current } = this.openElements;
      const tagName = current && 'name' in current ? current.name.toLowerCase() : '';
      const tag = { tagName, tagID: parse5.html.getTagID(tagName), selfClosing: false, ackSelfClosing: false, attrs: [], location: null };
      this.onEndTag({ type: parse5.Token.TokenType.END_TAG, ...tag });
    }
  }

  return (text) => BoundedParser.parse(text, { treeAdapter, scriptingEnabled: false });
}

/** Loading parse5 takes tens of milliseconds on each thread, and only schemas and selectors need it. */
let parse: ((text: string) => Document) | undefined;

/** Parses as a browser with scripts turned off does, so what is in `noscript` becomes elements. */
export function parseHtml(text: string): Document {
  parse ??= loadParser();
  return parse(text);
}
