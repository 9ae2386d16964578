// Markdown whose links to pages are still open, so that an export can lead them to its files once it knows them all.

/** Stands before and after each address. A page's text never holds it, since control characters are removed. */
export const ADDRESS_MARK = '\0';

export interface MarkdownDraft {
  /** Each link to a page holds its absolute URL, fragment included, between two marks. */
  draft: string;
  /** For each id in the page, the slug of the heading of its section; empty for what stands above the first heading. */
  sections: Map<string, string>;
}

const NEEDS_ESCAPE = /[\x00-\x20()<>\\`|&$]/;

/** An address as it is written between a link's round brackets. */
export function destination(url: string): string {
  if (!NEEDS_ESCAPE.test(url)) return url;
  const encoded = (char: string): string => `%${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
  return url.replace(/[\x00-\x20()<>\\`|]/g, encoded).replace(/&(?=#?\w{1,32};)/g, '&amp;');
}

/** `rewrite` gets each link's absolute URL, and returns what to link to. */
export function completeDraft(draft: string, rewrite: (url: string) => string = (url) => url): string {
  const pieces = draft.split(ADDRESS_MARK);
  for (let i = 1; i < pieces.length; i += 2) pieces[i] = destination(rewrite(pieces[i]));
  return pieces.join('');
}
