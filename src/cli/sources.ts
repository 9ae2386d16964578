// The pages that `extract` and `learn` are given by name: files, or URLs to fetch.
import { isAscii, isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import { pathToFileURL } from 'node:url';
import { DraglineError, UsageError } from '../base/errors.ts';
import { inputName, readInput } from '../corpus/text-file.ts';
import type { PageSource } from '../extract/page-view.ts';
import { isHtmlType, isXmlType, sniffMediaType } from '../scan/media-type.ts';

export interface FetchFlags {
  dns?: string[];
  delay?: string;
}

/** `source` is the name as it was given. A missing file's error is a UsageError. */
export type SourceResult = ({ source: string } & PageSource) | { source: string; error: Error };

async function readFile(source: string): Promise<SourceResult> {
  if (/^(www\.[^/]+|[\w-]+\.(com|org|net))(\/|$)/i.test(source) && !fs.existsSync(source)) {
    throw new UsageError(`There is no file ${source}. For a page on the web, write https://${source}.`);
  }
  const body = await readInput(source);
  const mediaType = sniffMediaType(body, undefined) ?? 'text/plain';
  if (mediaType !== 'text/plain' && !isHtmlType(mediaType) && !isXmlType(mediaType)) {
    throw new DraglineError(`${inputName(source)} is not a web page: it looks like ${mediaType}.`);
  }
  // Tools save pages as UTF-8 and leave the page's own declaration as it was.
  const charset = isUtf8(body) && !isAscii(body) ? '; charset=utf-8' : '';
  const type = mediaType === 'text/plain' && /\.(txt|md)(\.gz)?$/i.test(source) ? 'text/plain' : 'text/html';
  return { source, url: pathToFileURL(source).href, headers: { 'content-type': type + charset }, body };
}

async function* fetchAll(urls: string[], { dns, delay }: FetchFlags): AsyncGenerator<SourceResult, void> {
  const { fetchSources } = await import('../api/fetch-sources.ts');
  yield* fetchSources(urls, { dns, delay });
}

/** One result for each source, in order. A source that fails does not stop the others. */
export async function* readSources(sources: string[], flags: FetchFlags = {}): AsyncGenerator<SourceResult> {
  const isUrl = (source: string): boolean => /^https?:\/\//i.test(source);
  const fetched = fetchAll(
    sources.filter((source) => isUrl(source) && URL.canParse(source)),
    flags,
  );
  try {
    for (const source of sources) {
      if (!isUrl(source)) yield await readFile(source).catch((error: Error) => ({ source, error }));
      else if (!URL.canParse(source)) yield { source, error: new UsageError(`"${source}" is not a valid URL.`) };
      else yield (await fetched.next()).value as SourceResult;
    }
  } finally {
    await fetched.return();
  }
}
