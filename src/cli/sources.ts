// The pages that `extract` and `learn` are given by name: files, or URLs to fetch.
import { isAscii, isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import { pathToFileURL } from 'node:url';
import { isWarc, isWebArchive, warcFilesAt } from '../archive/foreign/files.ts';
import { DraglineError, UsageError } from '../base/errors.ts';
import { inputName, readInput } from '../corpus/text-file.ts';
import { documentKind, kindOfFile } from '../scan/kinds.ts';
import { isHtmlType, isXmlType, sniffMediaType } from '../scan/media-type.ts';
import type { SourceResult } from './source.ts';

export interface FetchFlags {
  dns?: string[];
  delay?: string;
  render?: 'always' | 'auto' | 'never';
}

/** A fragment of HTML looks like plain text, and Markdown may begin with a tag, so there the file's name decides. */
function typeOfFile(name: string, sniffed: string): string {
  const kind = kindOfFile(name);
  const goesByName = kind?.name === 'markdown' || (kind?.name === 'text' && sniffed === 'text/plain');
  return goesByName ? kind.mediaTypes[0] : 'text/html';
}

function checkFile(source: string, { render }: FetchFlags): void {
  if (/^(www\.[^/]+|[\w-]+\.(com|org|net))(\/|$)/i.test(source) && !fs.existsSync(source)) {
    throw new UsageError(`There is no file ${source}. For a page on the web, write https://${source}.`);
  }
  if (render === 'always')
    throw new UsageError(`--render needs a URL, and ${inputName(source)} is a file. Serve its folder, and give the URL.`);
}

function pageIn(source: string, body: Buffer): SourceResult {
  const mediaType = sniffMediaType(body, undefined) ?? 'text/plain';
  const looksLikeText = mediaType === 'text/plain' || isHtmlType(mediaType) || isXmlType(mediaType);
  // An encrypted Word file is known only by its name.
  const binary = looksLikeText ? null : (documentKind(mediaType, body) ?? kindOfFile(source));
  if (binary?.isConverted) return { source, url: pathToFileURL(source).href, headers: { 'content-type': binary.mediaTypes[0] }, body };
  if (!looksLikeText) {
    throw new DraglineError(`${inputName(source)} is not a web page: it looks like ${mediaType}.`);
  }
  // Tools save pages as UTF-8 and leave the page's own declaration as it was.
  const charset = isUtf8(body) && !isAscii(body) ? '; charset=utf-8' : '';
  return { source, url: pathToFileURL(source).href, headers: { 'content-type': typeOfFile(source, mediaType) + charset }, body };
}

/** A web archive gives a result for each of its responses. */
async function* readFile(source: string, flags: FetchFlags): AsyncGenerator<SourceResult, void> {
  try {
    checkFile(source, flags);
    // What comes through a pipe shows what it is only once it has been read.
    const body = isWebArchive(source) ? null : await readInput(source);
    if (body && !isWarc(body)) return yield pageIn(source, body);
    const { archivedSources } = await import('./archived-sources.ts');
    yield* archivedSources(source, body ? [{ name: inputName(source), chunks: [body] }] : warcFilesAt(source));
  } catch (error) {
    yield { source, error: error as Error };
  }
}

async function* fetchAll(urls: string[], { dns, delay, render }: FetchFlags): AsyncGenerator<SourceResult, void> {
  const { fetchSources } = await import('../api/fetch-sources.ts');
  yield* fetchSources(urls, { dns, delay, render });
}

/** The results of each source, in order. A source that fails does not stop the others. */
export async function* readSources(sources: string[], flags: FetchFlags = {}): AsyncGenerator<SourceResult> {
  const isUrl = (source: string): boolean => /^https?:\/\//i.test(source);
  const fetched = fetchAll(
    sources.filter((source) => isUrl(source) && URL.canParse(source)),
    flags,
  );
  try {
    for (const source of sources) {
      if (!isUrl(source)) yield* readFile(source, flags);
      else if (!URL.canParse(source)) yield { source, error: new UsageError(`"${source}" is not a valid URL.`) };
      else yield (await fetched.next()).value as SourceResult;
    }
  } finally {
    await fetched.return();
  }
}
