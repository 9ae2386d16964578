// Whether a page came out with so little that the user should hear of it.
import type { FlatDocument } from '../flat/document.ts';
import { Tag } from '../flat/names.ts';
import type { MainContent } from './index.ts';

/** In characters. */
const NEARLY_EMPTY = 20;
/** A page that scripts draw often has a title, or a line such as "Loading…" or "Please enable JavaScript". */
const SHELL = 150;
const MOUNT_POINT = /^(?:root|app|main|content|__next|__nuxt|___gatsby|swagger-ui|redoc.*)$/;

function waitsForScripts(document: FlatDocument): boolean {
  const isEmptyMount = (element: number): boolean =>
    document.lengthOf(element) < NEARLY_EMPTY && MOUNT_POINT.test(document.attribute(element, 'id') ?? '');
  return (
    /\b(?:enable|requires?|needs?) JavaScript|\bLoading\b/i.test(document.text.slice(0, 2000)) || document.all(Tag.div).some(isEmptyMount)
  );
}

/** 'scripts' if rendering would probably help. What the user chose falls short only if it is empty. */
export function shortfallOf(document: FlatDocument, content: MainContent, isUsersChoice: boolean): 'scripts' | 'empty' | null {
  const length = content.length(SHELL);
  if (length >= (isUsersChoice ? 1 : SHELL)) return null;
  const hasScripts = document.all(Tag.script).some((script) => !document.attribute(script, 'type')?.includes('json'));
  if (hasScripts && waitsForScripts(document)) return 'scripts';
  if (length >= NEARLY_EMPTY) return null;
  return hasScripts && document.text.length < 10 * SHELL ? 'scripts' : 'empty';
}
