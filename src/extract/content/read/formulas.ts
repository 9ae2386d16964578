// Formulas as TeX, from MathML, KaTeX, MathJax, a picture's alt text, or the page's own TeX.
import { requireLazily } from '../../../base/built.ts';
import { decodeEntities } from '../../../scan/entities.ts';
import { type FlatDocument, NO_NODE, type Node, perDocument } from '../../flat/document.ts';
import { squeeze } from '../../flat/head.ts';
import { Flag, Tag } from '../../flat/names.ts';
import { Mark, type Marks } from './marks.ts';

export interface Formula {
  /** On one line. Empty for a rendering whose source follows it. */
  tex: string;
  isDisplay: boolean;
}

/** A longer formula is read as the text that it shows. */
const LONGEST_MATHML = 100_000;
const UNREADABLE = String.raw`\text{[formula]}`;
/** The stroke through "≠", in KaTeX's own font. */
const KATEX_NEGATION = '\ue020';
const OPEN_E = '\u025b';
const DELIMITED = /^(?:\\\((.*)\\\)|\\\[(.*)\\\]|\$\$(.*)\$\$|\$(.*)\$)$/s;
/** A command, a subscript or a superscript. */
const LOOKS_LIKE_TEX = /\\[a-zA-Z]{2}|[_^]\{|\w\^\w/;

function formula(source: string, isDisplay: boolean): Formula {
  // A comment runs to the end of its line, and the formula is about to lose its line ends.
  const written = squeeze(source.replace(/(?<!\\)%.*\n/g, '\n').replace(/[^\P{Cc}\s]/gu, ''));
  const [, inline, display, doubled, single] = DELIMITED.exec(written) ?? [];
  const tex = (inline ?? display ?? doubled ?? single ?? written).trim().replace(/^\{\\(?:display|text)style (.*)\}$/, '$1');
  return { tex, isDisplay: isDisplay || display !== undefined || doubled !== undefined };
}

const escapeXml = (text: string): string => text.replace(/[<>&"]/g, (char) => `&#${char.charCodeAt(0)};`);

/** The page's markup may be no XML. */
function asXml(document: FlatDocument, node: Node): string {
  if (document.tag[node] === Tag.text) return escapeXml(document.textOf(node));
  const name = document.nameOf(node).replace(/^.*:/, '');
  if (!/^m[a-z]+$|^semantics$|^none$/.test(name)) return '';
  const attributes = [...document.attributes(node)].filter(([key]) => /^[a-z]+$/.test(key) && key !== 'xmlns');
  let inner = '';
  for (let child = node + 1; child < document.end[node]; child = document.end[child]) inner += asXml(document, child);
  return `<${name}${attributes.map(([key, value]) => ` ${key}="${escapeXml(value)}"`).join('')}>${inner}</${name}>`;
}

/** The converter writes both ε and ϵ as `\epsilon`, which is ϵ. It has `\varepsilon` for the Latin ɛ, so that stands in for ε. */
function keepingEpsilons(xml: string, convert: (xml: string) => string): string {
  const standIn = xml.replace(/[ε𝜀]/gu, OPEN_E);
  return standIn === xml ? convert(xml) : convert(standIn).replaceAll(OPEN_E, 'ε');
}

function convertMathml(document: FlatDocument, math: Node): string {
  if (document.contentEnd[math] - document.contentStart[math] > LONGEST_MATHML) return document.textOf(math);
  const { MathMLToLaTeX } = requireLazily('mathml-to-latex') as typeof import('mathml-to-latex');
  try {
    return keepingEpsilons(asXml(document, math), (xml) => MathMLToLaTeX.convert(xml)) || document.textOf(math);
  } catch {
    // MathML that breaks its own rules, such as a fraction of three parts, still has its symbols.
    return document.textOf(math);
  }
}

function fromMathml(document: FlatDocument, math: Node, isDisplay: boolean): Formula {
  const annotation = document.all(Tag.annotation, math).find((element) => /tex/i.test(document.attribute(element, 'encoding') ?? ''));
  const stated = annotation === undefined ? document.attribute(math, 'alttext') : decodeEntities(document.sourceOf(annotation), 'text');
  const isSpoken = annotation === undefined && /^[a-z ]{12,}$/i.test(stated ?? '');
  return formula(
    stated && !isSpoken ? stated : convertMathml(document, math),
    isDisplay || document.attribute(math, 'display') === 'block',
  );
}

function fromScript(document: FlatDocument, script: Node): Formula | null {
  const type = document.attribute(script, 'type');
  if (!type?.startsWith('math/tex')) return null;
  return formula(document.sourceOf(script).replace(/^\s*%?\s*<!\[CDATA\[|%?\s*\]\]>\s*$/g, ''), type.includes('display'));
}

/** MathJax 2 puts a preview and a rendering before the script that holds their source. */
function isFollowedBySource(document: FlatDocument, marks: Marks, element: Node): boolean {
  const limit = document.end[document.parent[element]];
  let next = document.end[element];
  for (let passed = 0; passed < 3 && next < limit && marks.has(next, Mark.typeset); passed++) next = document.end[next];
  return next < limit && document.tag[next] === Tag.script && fromScript(document, next) !== null;
}

function fromPicture(document: FlatDocument, picture: Node, isDisplay: boolean): Formula | null {
  const alt = document.attribute(picture, 'alt');
  return alt?.trim() ? formula(alt, isDisplay) : null;
}

/** MathJax draws with no text at all. KaTeX stacks from the bottom up, so that its text for a half is "21". */
function isOnlyDrawn(document: FlatDocument, element: Node): boolean {
  if (document.tag[element] === Tag['mjx-container']) return document.textOf(element) === '';
  const isStack = (part: Node): boolean => document.attribute(part, 'class') === 'vlist';
  return document.textOf(element).includes(KATEX_NEGATION) || document.find(element, isStack) !== NO_NODE;
}

/** An element that is called a formula, and holds nothing but one. */
function fromWrapper(document: FlatDocument, element: Node, isDisplay: boolean): Formula | null {
  const holders = [Tag.math, Tag.script, Tag.img].map((tag) => document.all(tag, element));
  const [[math], [script], [picture]] = holders;
  const isTypeset =
    document.tag[element] === Tag['mjx-container'] || /katex|mathjax|mwe-math/i.test(document.attribute(element, 'class') ?? '');
  if (isTypeset && holders[0].length === 1) return fromMathml(document, math, isDisplay);
  if (isTypeset) {
    const source = document.attribute(element, 'data-latex') ?? document.attribute(element, 'aria-label');
    if (source) return formula(source, isDisplay);
    return math === undefined && isOnlyDrawn(document, element) ? { tex: UNREADABLE, isDisplay } : null;
  }
  if (math !== undefined || script !== undefined) return null;
  const text = document.textOf(element);
  if (holders[2].length === 1 && text === '')
    return fromPicture(document, picture, isDisplay || (document.flags[element] & Flag.block) !== 0);
  if (document.find(element, () => true) !== NO_NODE) return null;
  const isBare =
    /(?:^|\s)(?:inline|display|language-math)(?:\s|$)/.test(document.attribute(element, 'class') ?? '') || LOOKS_LIKE_TEX.test(text);
  const isOne = DELIMITED.test(text) ? !/\\[)\]].*\\[([]|[^$\\]\$+[^$]/.test(text.slice(2, -2)) : isBare && !/\\[([]|\$/.test(text);
  return isOne ? formula(decodeEntities(document.sourceOf(element), 'text'), isDisplay || text.startsWith('\\begin')) : null;
}

export function mayBeFormula(tag: number, marks: number): boolean {
  return (marks & (Mark.formula | Mark.typeset)) !== 0 || tag === Tag.math || tag === Tag.script || tag === Tag['mjx-container'];
}

export function formulaOf(document: FlatDocument, marks: Marks, element: Node): Formula | null {
  const tag = document.tag[element];
  const isDisplay = marks.has(element, Mark.display) || document.attribute(element, 'display') === 'true';
  if (tag === Tag.math) return fromMathml(document, element, isDisplay);
  if (tag === Tag.script) return fromScript(document, element);
  if (tag === Tag.img) return fromPicture(document, element, isDisplay);
  if (marks.has(element, Mark.typeset) && isFollowedBySource(document, marks, element)) return { tex: '', isDisplay };
  return fromWrapper(document, element, isDisplay);
}

/** Whether a script will look for TeX in the page's text. */
const loadsTypesetter = perDocument((document) =>
  document
    .all(Tag.script)
    .some((script) => /mathjax|katex/i.test(document.attribute(script, 'src') ?? document.sourceOf(script).slice(0, 300))),
);

const TEX_IN_TEXT = new RegExp(
  [
    String.raw`\\\(.{1,2000}?\\\)`,
    String.raw`\\\[.{1,5000}?\\\]`,
    String.raw`\$\$[^$]{1,5000}\$\$`,
    String.raw`\\begin\{([a-z]{1,20}\*?)\}.{1,5000}?\\end\{\1\}`,
    // As in pandoc, which leaves "$5 and $10" alone.
    String.raw`(?<![\\\w])\$[^\s$](?:[^$]{0,300}[^\s$\\])?\$(?!\w)`,
  ].join('|'),
  'gs',
);
/** Searching takes time in proportion to the signs that open nothing, so a text with more of them is left as it is. */
const MOST_OPENINGS = 2000;

/** Cuts a text into its plain parts and the formulas that it writes in TeX. Null if it has none. */
export function splitAtFormulas(document: FlatDocument, text: string): (string | Formula)[] | null {
  if (!/\\[([b]|\$/.test(text) || text.split(/\\[([b]/, MOST_OPENINGS).length === MOST_OPENINGS) return null;
  const parts: (string | Formula)[] = [];
  let done = 0;
  for (const { 0: written, 1: environment, index } of text.matchAll(TEX_IN_TEXT)) {
    const isTex =
      environment === undefined ? LOOKS_LIKE_TEX.test(written) : /^(?:equation|align|eqnarray|gather|multline)/.test(environment);
    if (!isTex && !loadsTypesetter(document)) continue;
    parts.push(text.slice(done, index), formula(written, environment !== undefined));
    done = index + written.length;
  }
  return parts.length === 0 ? null : [...parts, text.slice(done)];
}
