// Just enough XML for sitemaps and feeds, which are often broken. Written by hand because sax loses the end tag in
// `?a&b</loc>`, and htmlparser2 takes over 50 ms to load. It keeps no stack and reads no DTD, so nothing nests or expands.

export type XmlToken =
  | { type: 'open'; name: string; attributes: string; empty: boolean }
  | { type: 'close'; name: string }
  | { type: 'text'; text: string; literal: boolean };

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };
const LONGEST_TAG = 16_384;
/** What begins and ends the markup that is not a tag. */
const SECTIONS = [
  ['<![CDATA[', ']]>'],
  ['<!--', '-->'],
  ['<!', '>'],
  ['<?', '>'],
];

export function unescapeXml(text: string): string {
  return text.replace(/&(?:(amp|lt|gt|quot|apos)|#(x[\da-fA-F]{1,6}|\d{1,7}));/g, (whole, name?: string, number?: string) => {
    if (name) return ENTITIES[name];
    const code = Number(`0${number}`);
    return code <= 0x10ffff ? String.fromCodePoint(code) : whole;
  });
}

export function attributeOf(attributes: string, name: string): string | undefined {
  for (const [, key, double, single, bare] of attributes.matchAll(/([^\s=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?/g)) {
    if (key.toLowerCase() === name) return unescapeXml(double ?? single ?? bare ?? '');
  }
  return undefined;
}

/** Names come in lower case. Text that is not `literal` is still escaped. */
export function* xmlTokens(xml: string): Generator<XmlToken> {
  const tag = new RegExp(`<(/?)([a-z_][\\w:.-]{0,99})([\\s/][^<>]{0,${LONGEST_TAG}})?>`, 'iy');
  let textStart = 0;
  for (let at = xml.indexOf('<'); at >= 0; at = xml.indexOf('<', Math.max(at + 1, textStart))) {
    tag.lastIndex = at;
    const found = tag.exec(xml);
    const section = found ? undefined : SECTIONS.find(([opening]) => xml.startsWith(opening, at));
    if (!found && !section) continue;
    if (at > textStart) yield { type: 'text', text: xml.slice(textStart, at), literal: false };
    if (found) {
      const [whole, slash, name, attributes = ''] = found;
      textStart = at + whole.length;
      yield slash
        ? { type: 'close', name: name.toLowerCase() }
        : { type: 'open', name: name.toLowerCase(), attributes, empty: attributes.endsWith('/') };
    } else if (section) {
      const [opening, closing] = section;
      const end = xml.indexOf(closing, at + opening.length);
      if (end < 0) return;
      textStart = end + closing.length;
      if (closing === ']]>') yield { type: 'text', text: xml.slice(at + opening.length, end), literal: true };
    }
  }
}
