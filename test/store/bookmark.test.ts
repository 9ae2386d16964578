import fs from 'node:fs';
import { expect, it } from 'vitest';
import { Bookmark } from '../../src/store/bookmark.ts';
import { storeIn } from '../../src/store/open.ts';
import { SqliteDatabase } from '../../src/store/sqlite/database.ts';
import { scratch } from '../support/scratch.ts';

it.each([
  ['takes the place that a killed run left', 0, 7, 7],
  ['goes no further than a store that lost its last commits', 0, 30, 10],
  ['passes over the place of another run', 1, 7, 0],
])('%s', async (_name, epochsApart, visit, delivered) => {
  const dir = scratch();
  const store = await storeIn(new SqliteDatabase(':memory:'), true);
  const writer = await store.claimOnlyWriter(1000);
  await store.commit({ writer, number: 1, lastVisit: 10, files: [] }, 1000);
  new Bookmark(dir).set({ ...writer, epoch: writer.epoch - epochsApart }, visit);

  await Bookmark.recover(dir, store);
  expect(await store.claimOnlyWriter(2000)).toMatchObject({ delivered });
  expect(fs.readdirSync(dir)).toEqual([]);
  await store.close();
});
