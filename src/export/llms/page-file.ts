// Reads back a file of the Markdown export. The two lists are made from the files, so they are whole after `--since` too.
import fs from 'node:fs';
import path from 'node:path';
import { codeOf } from '../../base/errors.ts';
import { relativeLink } from '../folder/file-names.ts';

export interface PageFile {
  /** By the names in the front matter. */
  about: Record<string, string | undefined>;
  markdown: string;
}

const FRONT_MATTER = /^---\n((?:\w+: ".*"\n)*)---\n+/;
/** Fenced code, code spans and escapes are matched only to be passed over. */
const ADDRESS = /^[ >]*(`{3,})[^`\n]*\n[\s\S]*?\n[ >]*\1$|(`+)[^\n]*?\2|\\.|\]\((?![a-z]+:)([^\s)]+)\)/gm;
const LONGEST_SUMMARY = 200;
const LEAST_SUMMARY = 30;

/** Null for a file that is not there, since its page could not be exported. */
export function readPageFile(out: string, name: string): PageFile | null {
  try {
    const text = fs.readFileSync(path.join(out, name), 'utf8');
    const [head = '', lines = ''] = FRONT_MATTER.exec(text) ?? [];
    const about = Object.fromEntries(Array.from(lines.matchAll(/^(\w+): (.*)$/gm), ([, key, value]) => [key, JSON.parse(value)]));
    return { about, markdown: text.slice(head.length).trimEnd() };
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return null;
    throw error;
  }
}

/** The file's Markdown, with its links to other files written as from the top of the folder. */
export function fromTheTop(name: string, markdown: string): string {
  const own = relativeLink('', name);
  return markdown.replace(ADDRESS, (found, _fence, _span, address?: string) => {
    if (address === undefined) return found;
    return `](${address.startsWith('#') ? own + address : path.posix.join(path.posix.dirname(own), address)})`;
  });
}

export function shortened(text: string): string {
  if (text.length <= LONGEST_SUMMARY) return text;
  return `${text.slice(0, LONGEST_SUMMARY).replace(/\s+\S{0,30}$|[\ud800-\udbff]$/, '')}…`;
}

/** The first sentence of the first paragraph that has one, as plain text. */
export function firstSentence(markdown: string): string | null {
  const opening = markdown.slice(0, 5000).split('```', 1)[0];
  for (const paragraph of opening.split('\n\n')) {
    if (/^(?:[#>|!]|[-*] |\d+\. |\s)/.test(paragraph)) continue;
    const linkless = paragraph.replace(/!\[[^\]]*\]\(\S*?\)|\[\^\w+\]|(?<!\\)\[((?:\\.|[^\]\\])*)\]\(\S*?\)/g, '$1');
    const text = linkless.replace(/`([^`]*)`|\\(.)|\*+/g, '$1$2').replace(/\s+/g, ' ');
    const [sentence] = new RegExp(`^.{${LEAST_SUMMARY},}?(?:(?<![ .]\\p{L})[.!?](?= |$)|[。！？])`, 'u').exec(text) ?? [];
    if (sentence) return sentence;
  }
  return null;
}
