// Which heading of a Markdown file each id of its page lies under, as one line of text for the catalogue and the manifest.
import { unescape as percentDecode } from 'node:querystring';
import { escapeControls } from '../output.ts';

/** In characters. Links to the ids beyond it lead to the top of the file. */
const LONGEST_LIST = 2_000_000;

/** JSON: for each section, its slug and then its ids. Empty for a page that has none. */
export function packSections(sections: Map<string, string>): string {
  const bySlug = new Map<string, string[]>();
  let length = 0;
  for (const [id, slug] of sections) {
    if (slug === '') continue;
    const group = bySlug.get(slug);
    length += id.length + 3 + (group ? 0 : slug.length + 5);
    if (length > LONGEST_LIST) break;
    if (group) group.push(id);
    else bySlug.set(slug, [slug, id]);
  }
  return bySlug.size === 0 ? '' : escapeControls(JSON.stringify([...bySlug.values()]));
}

export function unpackSections(packed: string): Map<string, string> {
  const sections = new Map<string, string>();
  try {
    for (const [slug, ...ids] of JSON.parse(packed || '[]') as string[][]) for (const id of ids) sections.set(id, String(slug));
  } catch {
    // The manifest was edited. Links then lead to the top of the file, until its page is exported again.
  }
  return sections;
}

/** A browser looks for the fragment as it is written, and then decoded. */
export function slugFor(sections: Map<string, string>, fragment: string): string | undefined {
  return sections.get(fragment) ?? (fragment.includes('%') ? sections.get(percentDecode(fragment)) : undefined);
}
