// Markdown as the blocks that it is written in.
import type { MarkdownIt as Parser, Token } from 'markdown-it';
import { requireLazily } from '../../base/built.ts';

export interface Block {
  /** As markdown-it names it, such as `heading`, `fence`, `table` or `bullet_list`. */
  type: string;
  markdown: string;
  /** Of a list. */
  items: string[];
}

let parser: Parser | undefined;

/** Every line is in one of the blocks. */
export function blocksOf(markdown: string): Block[] {
  parser ??= new (requireLazily('markdown-it') as typeof import('markdown-it')['default'])().disable('reference');
  const tokens: Token[] = [];
  parser.block.parse(markdown, parser, {}, tokens);
  const lines = markdown.split('\n');
  const starts: { type: string; line: number; itemLines: number[] }[] = [];
  for (const { type, level, map } of tokens) {
    if (map && level === 0) starts.push({ type: type.replace(/_open$/, ''), line: map[0], itemLines: [] });
    if (map && level === 1 && type === 'list_item_open') starts[starts.length - 1].itemLines.push(map[0]);
  }
  const between = (first: number, end: number): string => lines.slice(first, end).join('\n').trimEnd();
  return starts.map(({ type, line, itemLines }, i) => {
    const end = starts[i + 1]?.line ?? lines.length;
    return { type, markdown: between(line, end), items: itemLines.map((first, at) => between(first, itemLines[at + 1] ?? end)) };
  });
}
