// Back returns to the place that was left. The browser does that only for the window, and here it is panes that scroll.
import type { RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

const PLACES_KEPT = 200;

const places = new Map<string, number>();
let isReturn = false;

/** A step in the history is marked when it is first taken, so one that has the mark was reached by Back or Forward. */
function markStep(): void {
  isReturn = history.state?.wasShown === true;
  history.replaceState({ wasShown: true }, '');
}

markStep();
addEventListener('popstate', markStep);

export const cameBack = (): boolean => isReturn;

/** For a pane that shows what `key` names. Once that `isReady`, it scrolls to where it was left, to its `target`, or to the top. */
export function usePlace<Pane extends HTMLElement>(
  key: string,
  isReady: boolean,
  target: (pane: Pane) => Element | undefined,
): RefObject<Pane | null> {
  const ref = useRef<Pane>(null);
  useLayoutEffect(() => {
    const pane = ref.current;
    if (!pane || !isReady) return;
    const [left, wanted] = [isReturn ? places.get(key) : undefined, target(pane)];
    if (left === undefined && wanted) wanted.scrollIntoView();
    else pane.scrollTo(0, left ?? 0);

    // By the time the pane is drawn anew, it may have lost its height and so its place.
    function remember(): void {
      places.delete(key);
      places.set(key, pane?.scrollTop ?? 0);
      if (places.size > PLACES_KEPT) places.delete([...places.keys()][0]);
    }
    addEventListener('popstate', remember);
    return () => removeEventListener('popstate', remember);
  }, [key, isReady]);
  return ref;
}
