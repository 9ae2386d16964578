// The files that a script names in a way that can be read without running it.
import { requireLazily } from '../base/built.ts';
import { MAX_SPANS, type UrlSpan } from './span.ts';

const SCRIPT_TYPE = /^(?:text|application)\/(?:x-)?(?:java|ecma)script$/;
/** Any other specifier is a bare name, for an import map. */
export const ADDRESS = /^(?:\.{0,2}\/|https?:\/\/)/;
/** How bundlers name a worker, a picture or WebAssembly: `new URL('./a.wasm', import.meta.url)`. */
const BEFORE_OWN_URL = /new URL\(\s*(["'`])([^"'`\\\s$]+)\1\s*,\s*$/d;
const LONGEST_CALL = 500;
/** VitePress loads the lean module of a page that is opened directly, and the whole one of a page that is reached by a link. */
const LEAN_MODULE = /(\.md\.[\w-]+)\.lean\.js$/;

let lexer: typeof import('es-module-lexer') | undefined;

export function isScript(mediaType: string | null): boolean {
  return SCRIPT_TYPE.test(mediaType ?? '');
}

function importsOf(source: string): readonly import('es-module-lexer').ImportSpecifier[] {
  if (!source.includes('import') && !source.includes('export')) return [];
  if (!lexer) {
    lexer = requireLazily('es-module-lexer') as typeof import('es-module-lexer');
    lexer.initSync();
  }
  try {
    return lexer.parse(source)[0];
  } catch {
    // A browser would run none of it.
    return [];
  }
}

/** What it imports, statically or by `import()` of a plain string, and what it names relative to `import.meta.url`. */
export function findScriptUrls(source: string): UrlSpan[] {
  const spans: UrlSpan[] = [];
  for (const { n: url, s: start, e: end, d: dynamicAt } of importsOf(source).slice(0, MAX_SPANS)) {
    // The span of a dynamic import has its quotes.
    const quote = dynamicAt >= 0 ? 1 : 0;
    if (url !== undefined && ADDRESS.test(url)) spans.push({ url, start: start + quote, end: end - quote });
    if (!source.startsWith('import.meta.url', start)) continue;
    const from = Math.max(0, start - LONGEST_CALL);
    const call = BEFORE_OWN_URL.exec(source.slice(from, start));
    const place = call?.indices?.[2];
    if (call && place && /\.\w+(?:\?|$)/.test(call[2])) spans.push({ url: call[2], start: from + place[0], end: from + place[1] });
  }
  return spans;
}

/** The modules that an import map gives names to. Folders are left out. */
export function findImportMapUrls(json: string): UrlSpan[] {
  return [...json.matchAll(/"\s*:\s*"([^"]*[^"/])"/dg)].slice(0, MAX_SPANS).flatMap(({ 1: written, indices }) => {
    const url = written.replaceAll('\\/', '/');
    return indices && ADDRESS.test(url) && !url.endsWith('/') ? { url, start: indices[1]?.[0] ?? 0, end: indices[1]?.[1] ?? 0 } : [];
  });
}

/** A module that the site's router will load in this one's place, under a name that it builds. */
export function twinOfModule(url: string): string | null {
  return url.endsWith('.lean.js') && LEAN_MODULE.test(url) ? url.replace(LEAN_MODULE, '$1.js') : null;
}
