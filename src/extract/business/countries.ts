// Where a page's business may be, which says how to read a phone number that has no country's prefix.
import type { FlatDocument } from '../flat/document.ts';
import { languageOf } from '../values/page.ts';

/** Besides the one that `Intl` takes a language to be at home in. */
const ALSO_SPOKEN: Record<string, string[]> = {
  en: ['GB', 'AU', 'IE', 'NZ', 'IN', 'ZA'],
  de: ['AT', 'CH'],
  fr: ['BE', 'CH', 'CA'],
  nl: ['BE'],
  es: ['MX', 'AR', 'CO', 'CL'],
  pt: ['PT'],
};

function localeOf(language: string | null): Intl.Locale | null {
  try {
    return new Intl.Locale(language?.trim().replace('_', '-') || 'en');
  } catch {
    return null;
  }
}

/** Codes of two letters, the likeliest first: by the domain, and then by the language. Some may be no country's. */
export function countriesOf(document: FlatDocument, url: string): string[] {
  const domain = /\.([a-z]{2})$/.exec(URL.parse(url)?.hostname ?? '')?.[1].replace('uk', 'gb');
  const locale = localeOf(languageOf(document));
  const all = [domain?.toUpperCase(), locale?.maximize().region, ...(ALSO_SPOKEN[locale?.language ?? 'en'] ?? [])];
  return [...new Set(all.filter((code) => code !== undefined))];
}
