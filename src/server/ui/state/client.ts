import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../base/errors.ts';
import { Shared } from './shared.ts';

export const locked: Shared<boolean> = new Shared(false);

/** The token stays in this tab. A cookie would also go to every other port of the host. */
export const rememberToken = (token: string): void => sessionStorage.setItem('token', token);

/** A direction override in crawled text would make it read backwards. */
const parse = (json: string): ReturnType<typeof JSON.parse> => JSON.parse(json.replace(/[\u202d\u202e]/g, '\ufffd'));

interface Asking {
  body?: object;
  signal?: AbortSignal;
  /** After this many milliseconds of silence the server is taken to have frozen. */
  patience?: number;
}

/** A GET, or with `body` a POST. It fails with a message that can be shown. */
export async function ask<Answer>(path: string, { body, signal, patience }: Asking = {}): Promise<Answer> {
  const token = sessionStorage.getItem('token');
  const deadline = patience === undefined ? undefined : AbortSignal.timeout(patience);
  const silence = (): Promise<never> =>
    Promise.reject(
      new Error(deadline?.aborted ? 'The server does not answer in time, and may have frozen.' : 'The server does not answer.'),
    );
  const response = await fetch(path, {
    method: body ? 'POST' : 'GET',
    headers: { ...(body && { 'content-type': 'application/json' }), ...(token && { authorization: `Bearer ${token}` }) },
    body: body && JSON.stringify(body),
    signal: AbortSignal.any([signal, deadline].filter((one) => one !== undefined)),
  }).catch(silence);
  if (response.status === 401) {
    locked.set(true);
    throw new Error('That token was not accepted.');
  }
  const text = await response.text().catch(silence);
  // Anything but JSON comes from a proxy before the server.
  if (!response.headers.get('content-type')?.includes('json')) throw new Error(`The server does not answer (status ${response.status}).`);
  const answer = parse(text);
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
export function useRemote<Value>(path: string | null, every?: number, patience?: number): Remote<Value> {
  const [known, setKnown] = useState<{ path: string; value?: Value; error?: string }>();
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    if (path === null) return;
    const stop = new AbortController();
    const load = async (): Promise<void> => {
      const news = await ask<Value>(path, { signal: stop.signal, patience }).then(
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
