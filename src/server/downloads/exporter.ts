// Runs the exports that the dashboard orders, on a thread of their own.
import fs from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { ZipFile } from 'yazl';
import { UsageError } from '../../base/errors.ts';
import { plural } from '../../base/units.ts';
import type { Corpus } from '../../corpus/corpus.ts';
import { exportCrawl } from '../../export/index.ts';
import { EXPORTS } from '../../export/kinds.ts';
import { blaming, compileSchema, parseWrittenJson } from '../../extract/schema/index.ts';
import { Gauge } from './gauge.ts';
import { isFolder } from './orders.ts';
import type { ExportOrder, Made } from './shapes.ts';

const MOST_WARNINGS = 20;

/** Without the manifest, which serves only to update a folder in place. */
async function pack(folder: string, out: string, gauge: Gauge): Promise<void> {
  const entries = await fs.promises.readdir(folder, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile() && !entry.name.startsWith('.dragline-'));
  const zip = new ZipFile();
  const failure = new AbortController();
  zip.on('error', (error) => failure.abort(error));
  for (const [packed, { parentPath, name }] of files.entries()) {
    const file = path.join(parentPath, name);
    zip.addReadStreamLazy(path.relative(folder, file), (give) => {
      try {
        gauge.report('packing', packed, packed / files.length);
        give(
          null,
          fs.createReadStream(file).on('error', (error) => failure.abort(error)),
        );
      } catch (error) {
        failure.abort(error);
      }
    });
  }
  zip.end();
  await pipeline(zip.outputStream, fs.createWriteStream(out), { signal: failure.signal }).catch((error) =>
    Promise.reject(failure.signal.reason ?? error),
  );
}

export class Exporter {
  constructor(private readonly corpus: Corpus) {}

  /** `order` has passed `checkOrder`. A folder becomes a ZIP file. */
  async run({ export: what, options, format }: ExportOrder, file: string, memory: SharedArrayBuffer): Promise<Made> {
    const gauge = new Gauge(memory);
    const warnings: string[] = [];
    function warn(message: string): void {
      if (warnings.length < MOST_WARNINGS) warnings.push(message);
    }
    const corpus: Corpus = { ...this.corpus, warn, progress: ({ pages, share }) => gauge.report('pages', pages, share) };
    const { schema: text } = options;
    if (text !== undefined && typeof text !== 'string') throw new UsageError('A schema is sent as its text.');
    const schema = text === undefined ? undefined : blaming('The schema', () => compileSchema(parseWrittenJson(text.trimStart())).json);
    const out = isFolder(what) ? `${file}.folder` : file;
    const { count } = await exportCrawl(corpus, { ...options, what, schema, format, out }, { warn }, { isOneOff: true });
    if (out !== file) {
      await pack(out, file, gauge);
      await fs.promises.rm(out, { recursive: true });
    }
    return { contents: plural(count, EXPORTS[what].noun), warnings };
  }
}
