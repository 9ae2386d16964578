import type { Command } from 'commander';
import type { ContentChoice } from '../../extract/content/choice.ts';
import { addChoice, addCommand, type CommonFlags, withCorpus } from '../common.ts';
import { paint, printable, printJson, printLine, tell } from '../output.ts';

const COLOURS: Record<string, Parameters<typeof paint>[0] | undefined> = { '-': 'red', '+': 'green', '@': 'cyan' };

function forTerminal(line: string): string {
  const colour = COLOURS[line[0]];
  const text = line.split('\t').map(printable).join('\t');
  return colour ? paint(colour, text) : text;
}

async function run(typed: string, flags: CommonFlags & ContentChoice): Promise<void> {
  const { diffOf } = await import('../../export/changes/diff.ts');
  const found = await withCorpus(flags, (corpus) => diffOf(corpus, typed, { content: flags.content, omit: flags.omit }));
  if (flags.json) return printJson(found);
  const { url, from, to, diff } = found;
  if (from === null) return tell(`${url} has not changed since it was first fetched, at ${to}.`);
  if (diff === '') return tell(`${url} changed at ${to}, but its Markdown did not. "dragline export changes" shows what did.`);
  for (const line of diff.split('\n').slice(0, -1)) await printLine(process.stdout.isTTY ? forTerminal(line) : line);
}

export function registerDiff(program: Command): void {
  const summary = "show how a page's Markdown differs from that of its previous version";
  addChoice(addCommand(program, 'diff <url>', summary, ['diff https://example.org/terms'])).action(run);
}
