import { waitingUrls } from '../../store/queue.ts';
import type { Store } from '../../store/store.ts';
import { compilePattern, withScheme } from '../../url/pattern.ts';
import type { RemovalPreview } from './shapes.ts';

const MOST_URLS_SEARCHED = 200_000;
const EXAMPLES = 5;

/** What someone may have meant: all that is below a URL, or any URL that holds the text. */
function looserThan(pattern: string, typed: string): string[] {
  if (pattern.startsWith('re:')) return [];
  return [`${pattern.replace(/\*+$/, '')}*`, `*${typed.replace(/^\w+:\/\/|^\*+|\*+$/g, '')}*`];
}

export async function previewRemoval({ database }: Store, typed: string): Promise<RemovalPreview> {
  const pattern = withScheme(typed);
  const matches = compilePattern(pattern);
  const urls = await waitingUrls(database, MOST_URLS_SEARCHED);
  const matched = urls.filter((url) => matches(url));
  const suggestion = matched.length > 0 ? null : looserThan(pattern, typed).find((looser) => urls.some(compilePattern(looser)));
  return {
    pattern,
    waiting: { first: matched.slice(0, EXAMPLES), total: matched.length },
    isPartial: urls.length === MOST_URLS_SEARCHED,
    suggestion: suggestion ?? null,
  };
}
