// The addresses within each kind of reference to assets.
import * as protocol from './assembly/protocol.ts';
import { findCssUrls } from './css.ts';
import { findImportMapUrls, findScriptUrls } from './modules.ts';
import type { Reference } from './scanner.ts';
import { findSrcsetUrls } from './srcset.ts';

/** The kinds whose value is more than one plain URL. */
export const COMPOSITE_ASSETS =
  protocol.SRCSET | protocol.STYLE_ATTRIBUTE | protocol.STYLE_SHEET | protocol.LAZY_ASSET | protocol.SCRIPT_TEXT | protocol.IMPORT_MAP;

/** No standard says what a data attribute holds. It may be a colour, a caption, or a pattern with gaps that a script fills. */
export function isLazyAddress(value: string): boolean {
  return /\/|\.[a-z]\w{1,4}(?:$|\?)/i.test(value.trim()) && !/[{}<>]|url\(/.test(value);
}

export function assetUrlsIn({ kind, value }: Reference): string[] {
  const urlsOf = (spans: { url: string }[]): string[] => spans.map(({ url }) => url);
  if (kind === protocol.ASSET) return [value];
  if (kind === protocol.SRCSET) return urlsOf(findSrcsetUrls(value)).filter((url) => !url.includes('{'));
  if (kind === protocol.SCRIPT_TEXT) return urlsOf(findScriptUrls(value));
  if (kind === protocol.IMPORT_MAP) return urlsOf(findImportMapUrls(value));
  return kind === protocol.LAZY_ASSET && isLazyAddress(value) ? [value] : urlsOf(findCssUrls(value));
}
