// Where a shop is, as far as its page shows. That says whose dollar, crown or riyal is meant.
import type { FlatDocument } from '../flat/document.ts';
import { metaTagsOf, titleOf } from '../flat/head.ts';
import { languageOf } from '../values/page.ts';

/** Languages that are at home in one country. */
const HOMES: Record<string, string> = {
  ...{ da: 'dk', nb: 'no', nn: 'no', no: 'no', is: 'is', zh: 'cn', sq: 'al', hy: 'am', ka: 'ge', ky: 'kg', be: 'by', bs: 'ba' },
  ...{ fa: 'ir', ur: 'pk', ne: 'np', si: 'lk', my: 'mm', am: 'et', af: 'za', zu: 'za', xh: 'za' },
};

/** The country of the address, then those of the page's language. */
export function regionsOf(document: FlatDocument, addresses: string[]): string[] {
  const hosts = addresses.map((address) => new URL(address).hostname);
  // Anyone may have a name in `.co`, and those in `.com.co` are Colombian.
  const countries = hosts.filter((host) => !/(?<!\.com)\.co$/.test(host)).map((host) => host.split('.').at(-1) ?? '');
  const [language = '', ...subtags] = (languageOf(document) ?? '').toLowerCase().split(/[-_]/);
  const region = subtags.find((subtag) => subtag.length === 2) ?? '';
  const home = Object.hasOwn(HOMES, language) ? HOMES[language] : '';
  // Chinese shops often state no language, or their template's. Japanese would have kana.
  const isChinese = /[\u4e00-\u9fff]{2}/.test(titleOf(document) ?? '') && !/[\u3040-\u30ff]/.test(document.text);
  const isSouthAfrican = metaTagsOf(document).get('og:locale')?.endsWith('_ZA') || /\bZAR\b/.test(document.text);
  return [...countries, region, home, isChinese ? 'cn' : '', isSouthAfrican ? 'za' : ''];
}
