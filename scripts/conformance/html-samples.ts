// Random pages, for comparing the scanner with parse5.
import fc from 'fast-check';

const words = (list: string): string[] => list.split(' ');
const runOf = (pieces: fc.Arbitrary<string>, maxLength: number): fc.Arbitrary<string> =>
  fc.array(pieces, { maxLength, size: 'max' }).map((chosen) => chosen.join(''));

const HREF_PIECES = [
  ...words('a b.html / / // . .. ../ ./ ? # : @ \\ % %2e %41 & &amp; a&#35; &#x2f &colon; &#32; &copy = ; ~ é ^ | [ 1 0x1 :80 xn--'),
  ...words('http: https: http:// https:// HTTP:// b.test mailto:'),
  ...[' ', '\t', '\n'],
];

/** Text for an href, full of what the URL parser treats specially. */
export const hrefs = runOf(fc.constantFrom(...HREF_PIECES), 7);

const link = fc.tuple(fc.constantFrom('<a href="', '<area href="', '<link rel=next href="'), hrefs).map(([tag, href]) => `${tag}${href}">`);
const numberedLink = fc.nat(999).map((number) => `<a href=/${number}></a>`);

const SYNTAX = [
  ...words(`< < > > </ / /> = = " ' <! <!-- --> --!> - <? <![CDATA[ ]]> <!DOCTYPE & &lt; &#60 x é <a <A <p <br href href= HREF=/x`),
  ...words('script style title textarea xmp iframe noembed noframes').flatMap((name) => [
    `<${name}>`,
    `</${name}>`,
    `</${name}`,
    `<${name}`,
  ]),
  ...['<base href=/base/>', '<meta http-equiv=refresh content="0;url=/r">', '<iframe src=/f>', ' ', ' ', '\n', '\r', '\f', '\0'],
];

/** Pieces of tags in any order, which reach every state of the tokenizer. */
export const tagSoup = runOf(fc.oneof({ weight: 8, arbitrary: fc.constantFrom(...SYNTAX) }, numberedLink, link), 40);

const CONTAINERS = words('div span nav section noscript template svg svg math g foreignObject desc mi annotation-xml object style title');
const LEAVES = [
  ...words('<br> <img> <svg/> <title/> <style/> <g/> <![CDATA[> ]]> </p> </br> text'),
  ...['<font color=red></font>', '<annotation-xml encoding="text/html">', '<a xlink:href=/xlink></a>'],
];
const tagOf = fc.tuple(fc.constantFrom('<', '<', '</'), fc.constantFrom(...CONTAINERS)).map(([opening, name]) => `${opening}${name}>`);

/** Whole tags, badly nested, where it matters whether a place is HTML, SVG, MathML or a template. */
export const badNesting = runOf(fc.oneof({ weight: 4, arbitrary: tagOf }, fc.constantFrom(...LEAVES), numberedLink), 25).map(
  (body) => `<body>${body}`,
);
