import { useEffect, useState } from 'preact/hooks';
import type { Overview, Setup } from '../../shapes.ts';
import { ask, type Remote, useRemote } from './client.ts';

/** The server answers this from counters, in milliseconds. */
export const PATIENCE = 5000;
const PAUSE_AFTER_FAILURE = 2000;

/**
 * The server of `crawl --port` stays while a request of ours waits there, and answers it with its last figures when it goes.
 * A browser opens only six connections to a server, so one tab does this for all.
 */
function useFarewell(isExpected: boolean): Overview | undefined {
  const [farewell, setFarewell] = useState<Overview>();
  useEffect(() => {
    if (!isExpected) return;
    const stop = new AbortController();
    const { signal } = stop;
    const otherTabs = new BroadcastChannel('farewell');
    otherTabs.onmessage = ({ data }) => setFarewell(data);
    async function wait(): Promise<void> {
      while (!signal.aborted) {
        const last = await ask<Overview | null>('ui/farewell', { signal }).catch(
          () => new Promise<void>((resolve) => setTimeout(resolve, PAUSE_AFTER_FAILURE)),
        );
        if (!last) continue;
        setFarewell(last);
        otherTabs.postMessage(last);
      }
    }
    void ('locks' in navigator ? navigator.locks.request('farewell', { signal }, wait).catch(() => {}) : wait());
    return () => {
      stop.abort();
      otherTabs.close();
    };
  }, [isExpected]);
  return farewell;
}

/** The figures of a server that has gone stay on the screen, and `run` says so. */
export function useOverview(): Remote<Overview | Setup> {
  const remote = useRemote<Overview | Setup>('ui/overview', 1000, PATIENCE);
  const { value, error } = remote;
  const farewell = useFarewell(value?.endsWithCrawl ?? false);
  if (!value || !error || !('status' in value)) return remote;
  // An older farewell is that of an earlier server at this address.
  if (farewell && farewell.now > value.now - PATIENCE) return { ...remote, value: { ...farewell, isLast: true } };
  const stateDetail = `${error} These are the last figures that it gave; the dashboard keeps trying.`;
  return { ...remote, value: { ...value, run: { state: 'unknown', stateDetail }, rate: 0, timeLeft: null } };
}
