// What an icon with no text or label says, by the names that icon sets give it.
import type { FlatDocument, Node } from '../../flat/document.ts';

const named = (names: string): RegExp =>
  new RegExp(`(?:^|\\s)(?:fa|bi|mdi|icon|glyphicon|octicon|lucide)--?(?:${names})(?:-(?:circle|lg|o|fill))*(?:\\s|$)`);

const SIGNS: [sign: string, names: RegExp][] = [
  ['☑', named('check-square|square-check')],
  ['☐', named('square-o')],
  ['✓', named('(?:circle-)?check(?:mark)?|tick|ok')],
  ['✗', named('(?:circle-)?x(?:mark)?|times|close|cross|remove')],
];

export function signOfIcon(document: FlatDocument, element: Node): string | undefined {
  const names = document.classKey[element] === 0 ? undefined : document.attribute(element, 'class');
  return names === undefined ? undefined : SIGNS.find(([, pattern]) => pattern.test(names))?.[0];
}
