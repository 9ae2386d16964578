// A business's name, where its markup does not give it.

import { longPattern } from '../../base/long-pattern.ts';
import type { FlatDocument, Node } from '../flat/document.ts';
import { titleOf } from '../flat/head.ts';
import { Tag } from '../flat/names.ts';
import { fold } from '../values/locale.ts';
import { type Candidate, textKey } from './candidate.ts';

/** Folded. */
const PAGE_NAME = longPattern()`
  ^(?:(?:home|welcome|start|startseite|index|accueil|inicio|about|location|directions|access?|hours|menu|news|blog|главная)(?: ?page| us)?|
  (?:[ck]onta[ckt]\w*|(?:find|visit|reach) us|get in touch|opening (?:hours|times)|offnungszeiten|horai\w+|impressum|imprint|anfahrt|uber uns|
  nous \w+|mentions legales|a propos|donde estamos|dove siamo|chi siamo|over ons|yhteystiedot|iletisim|kapcsolat|контакты)(?: .{1,20})?|
  アクセス|会社概要|店舗情報|お問い?合わ?せ|联系我们|聯絡我們)$`;
const GREETING = /^(?:welcome to|willkommen (?:bei|im|in der|beim)|bienvenue (?:chez|à|au)|welkom bij|contact|about) /i;

/** "© 2024 The name. All rights reserved." */
const HOLDER =
  /^(?:©|[Cc]opyright|[\d\s,–-]|by )+(?!Alle? |Tou[st] |Todos )(\p{Lu}[^|·•,.©\d]{1,48}?) ?(?:[|·•,.©\d]| [–-] | Alle? [Rr]|$)/u;
/** In characters of text. */
const FOOT = 3000;
const FIRST_LINKS = 15;
const MOST_WORDS = 5;

/** A title is often "Contact | The name" or "The name - A slogan". Over a site's pages, the name is the part that stays. */
export function namesOn(document: FlatDocument, url: string): Candidate[] {
  const parts = (titleOf(document) ?? '').split(/ (?:[|·•–—»-]|::) |\s*[|｜]\s*/).filter((part) => part && !PAGE_NAME.test(fold(part)));
  const [heading = ''] = document.all(Tag.h1).map((element) => document.textOf(element));
  const { hostname = '', pathname = '/' } = URL.parse(url) ?? {};
  const host = hostname.replace(/^www\.|-|\.[^.]+$/g, '');
  const isHome = /^\/(?:index\.\w+)?$/.test(pathname);
  const notice = /(?:©|copyright)[^\n]{0,100}/i.exec(document.text.slice(-FOOT))?.[0] ?? '';

  const leadsHome = (link: Node): boolean => /^(?:https?:\/\/[^/]+\/?|\/)$/.test(document.attribute(link, 'href') ?? '');
  const logos = document.all(Tag.a).slice(0, FIRST_LINKS).filter(leadsHome);
  const logoTexts = logos.map((link) => textKey(fold(document.textOf(link))));

  const names = parts.map((part, i): Candidate => {
    const value = part.replace(GREETING, '');
    const key = textKey(fold(value));
    const isOwner = key.length > 2 && (host.includes(key) || logoTexts.includes(key) || fold(notice).includes(fold(value)));
    // Below the home page, the heading and the first part of the title name the page.
    const standsOut = isHome ? Number(part === heading) / 2 + Number(i === 0) / 3 : Number(i === parts.length - 1 && part !== heading);
    const isSlogan = value.split(' ').length > MOST_WORDS;
    return { value, score: 1 + (isOwner ? 2 : 0) + standsOut - (isSlogan ? 1 : 0) };
  });
  const holder = HOLDER.exec(notice)?.[1];
  if (holder) names.push({ value: holder, score: 1.25 });
  if (heading && !PAGE_NAME.test(fold(heading))) names.push({ value: heading.replace(GREETING, ''), score: -0.5 });
  return names.sort((a, b) => b.score - a.score);
}
