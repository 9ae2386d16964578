import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { Folder } from '../../src/archive/folder.ts';
import { openArchive } from '../../src/archive/open.ts';
import { scratch } from '../support/scratch.ts';
import { behavesAsAnArchive } from './contract.ts';
import { noise, packed } from './samples.ts';

behavesAsAnArchive(() => new Folder(path.join(scratch(), 'archive')));

it('says that the disk is full, and leaves whole records', async () => {
  const dir = scratch();
  const archive = await openArchive(dir);
  const writer = archive.writer({ prefix: 'a', compress: 'none', firstNumber: 1 });
  writer.append(packed('fits', 'none').response);
  const committed = await writer.sync();

  const handle = await fs.promises.open(path.join(dir, committed[0].name));
  await handle.close();
  const { writev } = Object.getPrototypeOf(handle);
  const disk = vi.spyOn(Object.getPrototypeOf(handle), 'writev');
  onTestFinished(() => disk.mockRestore());
  disk.mockRejectedValue(Object.assign(new Error('no space'), { code: 'ENOSPC' })).mockImplementationOnce(function (pieces, position) {
    return writev.call(this, [pieces[0].subarray(0, 7)], position);
  });

  writer.append(packed(noise(100), 'none').response);
  await expect(writer.sync()).rejects.toMatchObject({ name: 'DraglineError', message: expect.stringMatching(/is full/) });
  expect(await archive.list()).toEqual(committed);
});

const BLOCK = 2 ** 16;

/** Appends commits of these sizes, in uneven pieces, and reads the end of each at once, as the library does. */
async function appendsWhole(sizes) {
  const dir = scratch();
  const folder = new Folder(dir);
  onTestFinished(() => folder.close());
  const all = randomBytes(sizes.reduce((sum, size) => sum + size));
  let offset = 0;
  for (const size of sizes) {
    const edges = [0, 0, 1, size >> 9, size >> 1, size].map((edge) => offset + Math.min(edge, size)).sort((a, b) => a - b);
    const pieces = edges.slice(1).map((end, i) => all.subarray(edges[i], end));
    await folder.write('a', offset, pieces);
    offset += size;
    expect(await folder.read({ file: 'a', offset: offset - 1, length: BLOCK })).toEqual(all.subarray(offset - 1, offset));
  }
  expect(fs.readFileSync(path.join(dir, 'a')).equals(all)).toBe(true);
}

it('appends large commits whole, wherever in a block they start and end', () =>
  appendsWhole([64 * BLOCK, 32 * BLOCK + 1, 5, 64 * BLOCK - 6, 9e6, 700, 129 * BLOCK]));

it.each([
  ['takes only a part', (write, buffer, at, _, position) => write(buffer, at, 4096, position)],
  ['is refused', () => Promise.reject(Object.assign(new Error('invalid argument'), { code: 'EINVAL' }))],
])('loses nothing when a write past the cache %s', async (_, fault) => {
  const handle = await fs.promises.open(import.meta.filename);
  await handle.close();
  const { write } = Object.getPrototypeOf(handle);
  const disk = vi.spyOn(Object.getPrototypeOf(handle), 'write').mockImplementation(function (...args) {
    return fault(write.bind(this), ...args);
  });
  onTestFinished(() => disk.mockRestore());
  await appendsWhole([100, 5e6]);
  if (process.platform === 'linux') expect(disk).toHaveBeenCalled();
});

it('reads nothing outside its folder', async () => {
  await expect((await openArchive(scratch())).read({ file: '../a.warc', offset: 0, length: 1 })).rejects.toThrow(/cannot be the name/);
});

it('opens a file again when its descriptor shows too little, as one on NFS can', async () => {
  const dir = scratch();
  const folder = new Folder(dir);
  onTestFinished(() => folder.close());
  fs.writeFileSync(path.join(dir, 'a'), 'one');
  await folder.read({ file: 'a', offset: 0, length: 3 });
  fs.writeFileSync(path.join(dir, 'b'), 'onetwo');
  fs.renameSync(path.join(dir, 'b'), path.join(dir, 'a'));
  expect(String(await folder.read({ file: 'a', offset: 3, length: 3 }))).toBe('two');
});
