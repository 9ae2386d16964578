// The responses in a WARC or WACZ file, as sources for `extract` and `learn`.
import path from 'node:path';
import { capturesIn, type ForeignCapture } from '../archive/foreign/captures.ts';
import type { WarcFile } from '../archive/foreign/files.ts';
import { ForeignReader } from '../archive/foreign/records.ts';
import { type ForeignResponse, responseIn, sizeOfBody } from '../archive/foreign/response.ts';
import { DraglineError, messageOf } from '../base/errors.ts';
import { type Temporary, temporaryFolder } from '../base/temporary.ts';
import { plural } from '../base/units.ts';
import { LARGEST_DECOMPRESSED, openingOfLarge } from '../corpus/content.ts';
import { BodyFile } from '../net/body-file.ts';
import { decompressBody } from '../scan/decompress.ts';
import { warn } from './output.ts';
import type { SourceResult } from './source.ts';

function pageOf(url: string, response: ForeignResponse): SourceResult {
  const { status, headers } = response.head;
  const size = sizeOfBody(response);
  const about = { source: url, url, status, headers };
  if (size > LARGEST_DECOMPRESSED) return { ...about, body: openingOfLarge({ status, headers, body: response.body }, size), size };
  const sent = response.file?.readWhole() ?? response.body;
  const { body, truncated } = decompressBody(sent, headers['content-encoding'], LARGEST_DECOMPRESSED, headers['content-type']);
  if (truncated || response.truncated) warn(`${url} was cut short, so its row is made of its start alone.`);
  return { ...about, body };
}

async function sourceOf({ url, record }: ForeignCapture): Promise<SourceResult> {
  let response: ForeignResponse | null = null;
  try {
    response = await responseIn(record);
    if (!response) throw new Error('its record does not match its digest');
    return pageOf(url, response);
  } catch (error) {
    return { source: url, error: new DraglineError(`Cannot extract from ${url}: ${messageOf(error)}`) };
  } finally {
    (response ?? record).file?.release();
  }
}

/** Each has its URL as its `source`. Damage is an error among the results, and what follows it is still read. */
export async function* archivedSources(given: string, files: AsyncIterable<WarcFile> | WarcFile[]): AsyncGenerator<SourceResult, void> {
  let folder: Temporary | undefined;
  const counts = { spooled: 0, responses: 0, revisits: 0 };
  const faults: SourceResult[] = [];
  const reading = {
    spool(): BodyFile {
      folder ??= temporaryFolder();
      return new BodyFile(path.join(folder.path, String(++counts.spooled)));
    },
    onDamage: (message: string): void => void faults.push({ source: given, error: new DraglineError(message) }),
  };
  try {
    for await (const file of files) {
      for await (const capture of capturesIn(new ForeignReader(file, reading).records())) {
        const isRevisit = capture.record.type === 'revisit';
        counts[isRevisit ? 'revisits' : 'responses']++;
        if (!isRevisit) yield await sourceOf(capture);
        yield* faults.splice(0);
      }
    }
    yield* faults;
    if (counts.revisits > 0)
      warn(`${given} has ${plural(counts.revisits, 'revisit record')}, with no body and so no row. "import" gives those their bodies.`);
    else if (counts.responses === 0) throw new DraglineError(`${given} holds no HTTP response.`);
  } catch (error) {
    if (!(error instanceof DraglineError)) throw error;
    yield { source: given, error };
  } finally {
    folder?.remove();
  }
}
