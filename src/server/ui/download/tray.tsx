import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Download } from '../../downloads/shapes.ts';
import { formatShare } from '../format.ts';
import { Icon } from '../parts/icon.tsx';
import { useShared } from '../state/shared.ts';
import { discard, dismiss, downloads, inTray, save, watch } from './jobs.ts';

export function DownloadItem({ download, close }: { download: Download; close: { label: string; run(id: number): void } }): VNode {
  const { id, name, state, detail, share, warnings } = download;
  return (
    <li class={`file ${state}`}>
      <div>
        <strong>{name}</strong>
        <span role={state === 'failed' ? 'alert' : 'status'}>
          {detail}
          {share !== null && `, ${formatShare(share, 1)}`}
        </span>
      </div>
      <span class="actions">
        {state === 'ready' && (
          <button type="button" onClick={() => save(download)}>
            Save
          </button>
        )}
        {state === 'working' ? (
          <button type="button" onClick={() => discard(id)}>
            Cancel
          </button>
        ) : (
          <button type="button" class="bare" aria-label={close.label} title={close.label} onClick={() => close.run(id)}>
            <Icon name="close" />
          </button>
        )}
      </span>
      {state === 'working' && (share === null ? <progress key="unknown" /> : <progress key="known" value={share} />)}
      {warnings.map((warning) => (
        <p key={warning}>{warning}</p>
      ))}
    </li>
  );
}

/** Shows on every screen how far each download has come. One with a warning or a fault stays until it is closed. */
export function Tray(): VNode | null {
  const ids = useShared(inTray);
  const shown = useShared(downloads).filter(({ id }) => ids.includes(id));
  useEffect(() => void watch(), []);
  if (shown.length === 0) return null;
  return (
    <ul class="card tray" aria-label="Downloads">
      {shown.map((download) => (
        <DownloadItem key={download.id} download={download} close={{ label: 'Close', run: dismiss }} />
      ))}
    </ul>
  );
}
