// What a version says of its page, and what that makes of the step from one version to the next.
import type { Change, StoredPage } from './reader.ts';

type Answer = Pick<StoredPage, 'status' | 'error' | 'change'>;

export const isGone = ({ status }: Answer): boolean => status === 404 || status === 410;

/** A bot challenge or a login form stands in the page's place, whatever its status. */
export const isBlockPage = ({ error }: Pick<Answer, 'error'>): boolean => error === 'challenge' || error === 'login';

/** A failure says nothing of what the page holds, not even that it is gone. */
export function isFailure(version: Answer): boolean {
  return version.error !== null || version.status === null || (version.status >= 400 && !isGone(version));
}

/** For two versions that are known to differ. */
export function changeFrom(before: Answer | null, after: Answer): Change {
  const existed = before !== null && (isFailure(before) ? before.change === 'changed' : !isGone(before));
  if (!existed) return 'new';
  return isGone(after) ? 'gone' : 'changed';
}
