// What a page asks for in its headers and meta tags.
import { NOFOLLOW, NOINDEX } from './assembly/protocol.ts';

const FORBIDS = new Map([
  ['nofollow', NOFOLLOW],
  ['noindex', NOINDEX],
  ['none', NOFOLLOW | NOINDEX],
]);
/** Before a colon, any other name is that of a crawler. */
const RULES_WITH_VALUES = /^(?:max-[a-z-]+|unavailable_after)$/;
const REFRESH = /^\s*[\d.]+(?=[\s;,])\s*(?:[;,]\s*)?(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))/is;

/** Whether a rule for this name is meant for us. `agent` is a user agent, or only its first word. */
export function addresses(name: string, agent: string): boolean {
  const lowerCase = name.trim().toLowerCase();
  return lowerCase === 'robots' || lowerCase === /^[\w-]+/.exec(agent)?.[0].toLowerCase();
}

/** NOFOLLOW and NOINDEX from X-Robots-Tag, where `somebot: noindex, nofollow` speaks to one crawler. */
export function forbiddenByHeader(header: string | undefined, agent: string): number {
  if (header === undefined) return 0;
  let forbidden = 0;
  let forUs = true;
  for (const part of header.toLowerCase().split(',')) {
    const [, name, rules = part] = /^\s*([a-z*][\w-]*)\s*:(.*)/s.exec(part) ?? [];
    if (name !== undefined && RULES_WITH_VALUES.test(name)) continue;
    if (name !== undefined) forUs = name === '*' || addresses(name, agent);
    if (forUs) for (const rule of rules.split(/[\s;]+/)) forbidden |= FORBIDS.get(rule) ?? 0;
  }
  return forbidden;
}

/** The href in a refresh such as `5; url='/next'`; null if it only reloads the page, or a browser would ignore it. */
export function refreshTarget(content: string | undefined): string | null {
  const found = content === undefined ? null : REFRESH.exec(content);
  return (found?.[1] ?? found?.[2] ?? found?.[3]) || null;
}
