// The style sheets of lazily loaded modules. A bundler such as Vite lists them beside the module, and the import fails without them.
import { ADDRESS } from './modules.ts';
import { MAX_SPANS } from './span.ts';

const LIST = /\[\s*["'`][^[\]]*\]/g;
const LISTED_FILE = /["'`]([^"'`\s,\\]{1,500}\.(?:m?js|css))["'`]/g;
/** Its folder is repeated for each style sheet. */
const LONGEST_IMPORT = 500;

const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);
const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/**
 * `imports` are the addresses that the script imports, and only a list that names one of them counts. A list's paths start at the
 * script or at the site's base, which that module gives away: `assets/a.js`, imported as `./a.js`, puts it at `./../`.
 */
export function findPreloadedStyles(source: string, imports: string[]): string[] {
  if (imports.length === 0 || !source.includes('.css')) return [];
  const importsByName = new Map(imports.filter((url) => url.length <= LONGEST_IMPORT).map((url) => [nameOf(url), url]));
  const styles: string[] = [];
  for (const [list] of source.matchAll(LIST)) {
    const files = Array.from(list.matchAll(LISTED_FILE), ([, file]) => file);
    const module = files.find((file) => importsByName.has(nameOf(file)));
    if (module === undefined) continue;
    const base = folderOf(importsByName.get(nameOf(module)) ?? '') + '../'.repeat(module.split('/').length - 1);
    for (const file of files) if (file.endsWith('.css')) styles.push(ADDRESS.test(file) ? file : base + file);
  }
  return styles.slice(0, MAX_SPANS);
}
