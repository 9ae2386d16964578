// How far an export or an index has come: a live line on a terminal, and a line every few seconds elsewhere.
import { formatCount, formatDuration, plural } from '../base/units.ts';
import type { ProgressListener } from '../corpus/work/progress.ts';
import { showStatus, tell, withBar } from './output.ts';

export function progressDisplay(): ProgressListener {
  const isLive = process.stderr.isTTY;
  /** Quick work shows nothing. */
  const [firstAfter, interval] = isLive ? [500, 250] : [5000, 5000];
  let [began, due] = [0, 0];
  return ({ activity, pages, share }) => {
    const now = performance.now();
    if (pages === 0) [began, due] = [now, now + firstAfter];
    if (share === 1) return showStatus('');
    if (now < due || share === 0) return;
    due = now + interval;
    const elapsed = now - began;
    const line = [
      `${activity}: ${plural(pages, 'page')}`,
      `${formatCount((1000 * pages) / elapsed)} pages/s`,
      `${formatDuration(Math.max(1000, (elapsed * (1 - share)) / share))} left`,
    ].join(' · ');
    if (isLive) showStatus(withBar(line, share));
    else tell(line);
  };
}
