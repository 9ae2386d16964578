import type { VNode } from 'preact';
import type { ExportOrder, ListOrder, TableFormat } from '../../downloads/shapes.ts';
import { Icon } from '../parts/icon.tsx';
import { Shared, useShared } from '../state/shared.ts';
import { order } from './jobs.ts';

const FORMATS: Record<TableFormat, string> = { csv: 'CSV', xlsx: 'Excel', jsonl: 'JSON Lines', parquet: 'Parquet' };

/** One choice serves for every table. */
const chosen = new Shared<TableFormat>('csv');

interface DownloadButtonProps {
  label: string;
  look?: string;
  /** Without one, there is nothing to download yet. */
  order: ExportOrder | ListOrder | undefined;
  /** False for an export that is no table. */
  hasFormat?: boolean;
}

export function DownloadButton({ label, look, order: wanted, hasFormat = true }: DownloadButtonProps): VNode {
  const format = useShared(chosen);
  return (
    <span class="download">
      <button type="button" class={look} disabled={!wanted} onClick={() => wanted && order({ ...wanted, format })}>
        <Icon name="download" /> {label}
      </button>
      {hasFormat && (
        <select aria-label="Format" value={format} onChange={({ currentTarget }) => chosen.set(currentTarget.value as TableFormat)}>
          {Object.entries(FORMATS).map(([id, name]) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
      )}
    </span>
  );
}
