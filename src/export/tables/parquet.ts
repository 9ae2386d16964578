import { type BasicType, ByteWriter, type ColumnSource, ParquetWriter, schemaFromColumnData } from 'hyparquet-writer';
import type { Column, ColumnType, Row } from '../fields.ts';

/** A row group is held in memory until it is written, so it ends at about this many bytes. */
const GROUP_SIZE = 8e6;
const CELL_SIZE = 16;

const TYPES: Record<ColumnType, BasicType> = {
  text: 'STRING',
  integer: 'INT64',
  number: 'DOUBLE',
  boolean: 'BOOLEAN',
  time: 'TIMESTAMP',
  date: 'STRING',
  json: 'STRING',
};

/** Lists and objects become JSON text, which every reader opens and every query engine can take apart. */
function cell(value: unknown, type: ColumnType): unknown {
  if (value === null || value === undefined) return null;
  if (type === 'integer') return BigInt(value as number);
  if (type === 'time') return new Date(value as string);
  return type === 'json' || (type === 'text' && typeof value !== 'string') ? JSON.stringify(value) : value;
}

export async function* parquet(batches: AsyncIterable<Row[]>, columns: Column[]): AsyncGenerator<Uint8Array> {
  const emptyGroup = (): (ColumnSource & { data: unknown[] })[] => columns.map(({ name, type }) => ({ name, type: TYPES[type], data: [] }));
  const buffer = new ByteWriter();
  const file = new ParquetWriter({ writer: buffer, schema: schemaFromColumnData({ columnData: emptyGroup() }) });
  let group = emptyGroup();
  let size = 0;

  function written(last: boolean): Uint8Array {
    if (size > 0) file.write({ columnData: group, rowGroupSize: group[0].data.length });
    if (last) file.finish();
    [group, size] = [emptyGroup(), 0];
    // The writer counts its place in the file apart from its place in the buffer, so the buffer can be used again.
    const bytes = buffer.getBytes().slice();
    buffer.index = 0;
    return bytes;
  }

  for await (const rows of batches) {
    for (const row of rows) {
      for (const [i, { name, type }] of columns.entries()) {
        const value = cell(row[name], type);
        group[i].data.push(value);
        size += CELL_SIZE + (typeof value === 'string' ? value.length : 0);
      }
      if (size >= GROUP_SIZE) yield written(false);
    }
  }
  yield written(true);
}
