// html5lib's tokenizer cases. The scanner emits no tokens, so each case is judged by what it does report: the input must show
// the same text as the expected tokens written out plainly, and the first attribute of a leading tag must have the expected value.
import fs from 'node:fs';
import path from 'node:path';
import { BASE } from '../../src/scan/assembly/protocol.ts';
import { Scanner } from '../../src/scan/scanner.ts';
import { type Outcome, outcome } from './cases.ts';
import { scanHtml } from './html-reference.ts';

type Token = [type: string, nameOrText: string, attributes?: Record<string, string>];

interface Case {
  description: string;
  input: string;
  output: Token[];
  initialStates?: string[];
  lastStartTag?: string;
  doubleEscaped?: boolean;
}

/** For each initial state: the markup that leads into it, and the element whose end tag leads out. */
const STATES: Record<string, [opening: string, element?: string]> = {
  'Data state': ['<p>'],
  'PLAINTEXT state': ['<plaintext>'],
  'CDATA section state': ['<svg><![CDATA['],
  'RCDATA state': ['<textarea>', 'textarea'],
  'RAWTEXT state': ['<xmp>', 'xmp'],
  'Script data state': ['<script>', 'script'],
};

export function htmlTokenizer(folder: string): Outcome[] {
  const scanner = new Scanner(() => -1);
  const files = fs.readdirSync(folder).filter((name) => name.endsWith('.json'));
  return files.flatMap((file) => {
    const cases: Case[] = JSON.parse(fs.readFileSync(path.join(folder, file), 'utf8')).tests ?? [];
    return cases.map(unescaped).map((row) =>
      outcome(`${file}: ${row.description}`, () => {
        const states = row.initialStates ?? ['Data state'];
        return states.every((state) => showsSameText(row, state)) && hasSameAttribute(row, scanner);
      }),
    );
  });
}

function unescaped(row: Case): Case {
  return row.doubleEscaped ? JSON.parse(JSON.stringify(row).replace(/\\\\(u[\da-f]{4})/gi, '\\$1')) : row;
}

function showsSameText({ input, output, lastStartTag }: Case, state: string): boolean {
  const [opening, element] = STATES[state];
  // The cases enter raw text through any element, which a page cannot do.
  const renamed = (text: string): string => (element && lastStartTag ? text.replace(new RegExp(lastStartTag, 'gi'), element) : text);
  let inScript = element === 'script';
  let plain = '';
  for (const [type, text] of output) {
    if (type === 'Character' && !inScript) plain += renamed(text).replaceAll('&', '&amp;').replaceAll('<', '&lt;');
    if (type === 'StartTag') plain += `<${text}>`;
    if (type === 'EndTag') plain += text === lastStartTag ? '<p>' : `</${text}>`;
    inScript &&= type !== 'EndTag';
  }
  return scanHtml(opening + renamed(input)).text?.digest === scanHtml(`<p>${plain}`).text?.digest;
}

function hasSameAttribute({ input, output, initialStates }: Case, scanner: Scanner): boolean {
  const [start, name] = /^<[a-z]+\s+([a-z]+)(?=[\s=>/])/.exec(input) ?? [];
  if (start === undefined || initialStates !== undefined) return true;
  scanner.scan(Buffer.from(`<base href${input.slice(start.length)}`), 0);
  // Line ends are left as they are, since URLs and titles lose them anyway.
  const found = scanner.text(BASE, 'attribute', input.length * 4)?.replace(/\r\n?/g, '\n');
  return found === output[0]?.[2]?.[name]?.replaceAll('\r', '\n');
}
