// Lists and pages stand still while they are read. Reloading starts a new edition of all that is on the screen.
import { useLayoutEffect, useRef } from 'preact/hooks';
import { type Remote, useRemote } from './client.ts';
import { type Params, withQuery } from './route.ts';
import { Shared, useShared } from './shared.ts';

const current = new Shared(0);

export const reload = (): void => current.set(current.value + 1);

/** `isFresh` holds for the one drawing that a reload causes: what is asked for then waits for any index that is behind. */
export function useEdition(): { edition: number; isFresh: boolean } {
  const edition = useShared(current);
  const drawn = useRef(edition);
  const isFresh = drawn.current !== edition;
  useLayoutEffect(() => {
    drawn.current = edition;
  });
  return { edition, isFresh };
}

/** Like `useRemote`, but asked again on a reload, or when `occasion` changes. The last answer stays until the next has come. */
export function useReloaded<Value>(path: string | null, params: Params, occasion = ''): Remote<Value> {
  const { edition, isFresh } = useEdition();
  const subject = path && withQuery(path, params);
  const key = `${subject} ${edition} ${occasion}`;
  const asked = useRef<{ key: string; subject: string | null; query: string | null; value?: Value }>(undefined);
  if (asked.current?.key !== key) {
    const query = path && withQuery(path, { ...params, edition: edition || undefined, occasion, fresh: isFresh ? 1 : undefined });
    asked.current = { key, subject, query, value: asked.current?.subject === subject ? asked.current.value : undefined };
  }
  const remote = useRemote<Value>(asked.current.query);
  if (remote.value !== undefined || remote.error) asked.current.value = remote.value;
  return { ...remote, value: asked.current.value };
}
