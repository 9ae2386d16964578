// The list of the files that an export made, kept beside them: only these are ever rewritten or deleted.
// It has each Markdown file's sections too, so that an export of only some pages can link into the files of the others.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { giveWay } from '../../corpus/indexes/pace.ts';
import { streamText } from '../../corpus/text-file.ts';
import { writeOutput } from '../output.ts';
import type { Catalogue, Entry } from './catalogue.ts';

/** A name has no part that begins with a dot, so a list that was tampered with cannot lead out of the folder. */
const LINE = /^([^./\\:\t\n][^/\\:\t\n]*(?:\/[^./\\:\t\n][^/\\:\t\n]*)+)\t(https?:\/\/[^/\s]+\/\S*)(?:\t(.*))?$/gm;

export async function* readManifest(file: string): AsyncGenerator<Entry> {
  if (!fs.existsSync(file)) return;
  for await (const text of streamText(file)) {
    for (const [, name, url, sections = ''] of text.matchAll(LINE)) yield { name, url, sections };
  }
}

async function digestOf(chunks: AsyncIterable<string | Buffer>): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of chunks) hash.update(chunk);
  return hash.digest('hex');
}

export async function writeManifest(file: string, catalogue: Catalogue): Promise<void> {
  async function* lines(): AsyncGenerator<string> {
    for (const entries of catalogue.entries()) {
      yield entries.map(({ name, url, sections }) => `${name}\t${url}${sections && `\t${sections}`}\n`).join('');
      await giveWay();
    }
  }
  const unchanged = fs.existsSync(file) && (await digestOf(fs.createReadStream(file))) === (await digestOf(lines()));
  if (!unchanged) await writeOutput(lines(), file);
}
