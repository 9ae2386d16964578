import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../base/errors.ts';
import { Shared } from './shared.ts';

export const locked: Shared<boolean> = new Shared(false);

/** The token stays in this tab. A cookie would also go to every other port of the host. */
export const rememberToken = (token: string): void => sessionStorage.setItem('token', token);

/** A direction override in crawled text would make it read backwards. */
const parse = (json: string): ReturnType<typeof JSON.parse> => JSON.parse(json.replace(/[\u202d\u202e]/g, '\ufffd'));

/** A GET, or with `body` a POST. It fails with a message that can be shown. */
export async function ask<Answer>(path: string, { body, signal }: { body?: object; signal?: AbortSignal } = {}): Promise<Answer> {
  const token = sessionStorage.getItem('token');
  const response = await fetch(path, {
    method: body ? 'POST' : 'GET',
    headers: { ...(body && { 'content-type': 'application/json' }), ...(token && { authorization: `Bearer ${token}` }) },
    body: body && JSON.stringify(body),
    signal,
  }).catch(() => Promise.reject(new Error('The server does not answer.')));
  if (response.status === 401) locked.set(true);
  const answer = await response
    .text()
    .then(parse)
    .catch(() => Promise.reject(new Error(`The server's answer (${response.status}) cannot be read.`)));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** Runs `task` again and again until `signal` aborts, never two at once, and not while the tab is hidden. */
export function repeat(task: () => Promise<void>, pause: number, signal: AbortSignal): void {
  setTimeout(async () => {
    if (signal.aborted) return;
    if (!document.hidden) await task();
    repeat(task, pause, signal);
  }, pause);
}

export interface Remote<Value> {
  /** The last good answer, kept through a failure. */
  value?: Value;
  error?: string;
  retry(): void;
}

/** What the server says at `path`, asked again `every` so many milliseconds. A null path asks nothing. */
export function useRemote<Value>(path: string | null, every?: number): Remote<Value> {
  const [known, setKnown] = useState<{ path: string; value?: Value; error?: string }>();
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    if (path === null) return;
    const stop = new AbortController();
    const load = async (): Promise<void> => {
      const news = await ask<Value>(path, { signal: stop.signal }).then(
        (value) => ({ value }),
        (error) => ({ error: messageOf(error) }),
      );
      if (!stop.signal.aborted) setKnown((last) => ({ path, value: last?.path === path ? last.value : undefined, ...news }));
    };
    void load().then(() => every && repeat(load, every, stop.signal));
    return () => stop.abort();
  }, [path, every, attempt]);
  return { ...(known?.path === path && known), retry: () => setAttempt(attempt + 1) };
}
