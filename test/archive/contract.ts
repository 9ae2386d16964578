// What an archive does wherever it is kept.
import { randomBytes } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { mendFile } from '../../src/archive/mend.ts';
import { Archive } from '../../src/archive/open.ts';
import { readRecords } from '../../src/archive/reader.ts';
import { payloadOf } from '../../src/archive/record-stream.ts';
import { bodyOf, noise, packed, packedLong } from './samples.ts';

export function behavesAsAnArchive(newVolume) {
  async function opened() {
    const volume = await newVolume();
    const archive = new Archive(volume);
    onTestFinished(() => archive.close());
    const writer = (options = {}) => archive.writer({ prefix: 'a', compress: 'gzip', firstNumber: 1, ...options });
    return { volume, archive, writer };
  }
  const whole = ({ name, length }) => ({ file: name, offset: 0, length });

  it('reads each record from its place, in files that roll and begin with warcinfo', async () => {
    const { archive, writer } = await opened();
    const rolling = writer({ rollAt: 2500 });
    const bodies = [1, 2, 3, 4, 5].map((seed) => noise(1000, seed));
    const places = bodies.map((body) => rolling.append(packed(body).response));
    const files = await rolling.sync();
    expect(files.map(({ name }) => name)).toEqual(['a-00001.warc.gz', 'a-00002.warc.gz', 'a-00003.warc.gz']);
    expect([await archive.list(), await rolling.sync()]).toEqual([files, []]);
    for (const [i, place] of places.entries()) expect(bodyOf(await archive.read(place))).toEqual(bodies[i]);
    const types = Array.from(readRecords(await archive.readStored(whole(files[1]))), ({ type }) => type);
    expect(types).toEqual(['warcinfo', 'response', 'response']);
  });

  it.each(['gzip', 'none'])('mends a file in place, with compression %s, and keeps the damaged bytes aside', async (compress) => {
    const { volume, archive, writer } = await opened();
    const own = writer({ compress });
    const places = [100, 131_000, 100, 100].map((size) => own.append(packed(noise(size), compress).response));
    const [file] = await own.sync();
    for (const { offset } of [places[1], places[3]]) await volume.overwrite(file.name, offset, [Buffer.alloc(40)]);
    const { length, faults } = await mendFile(archive, file);
    expect([length, faults.length, (await volume.list('')).length]).toEqual([places[3].offset, 2, 3]);
    const records = [...readRecords(await archive.readStored(whole({ ...file, length })))];
    expect(records.map(({ type }) => type)).toEqual(['warcinfo', 'response', 'metadata', 'response']);
    expect(records[3].offset).toBe(places[2].offset);
  });

  it.each(['gzip', 'none'])('writes, reads, mends and sets aside a record too large for memory, with compression %s', async (compress) => {
    const { volume, archive, writer } = await opened();
    const own = writer({ compress });
    const body = randomBytes(18e6);
    const long = await packedLong(body, compress);
    const places = [long, packed('after', compress).response].map((record) => own.append(record));
    const [file] = await own.sync();
    const record = await archive.read(places[0]);
    expect(record.block.length).toBeLessThan(1e6);
    expect((await buffer(payloadOf(archive, places[0], record))).equals(body)).toBe(true);
    expect(await mendFile(archive, file)).toEqual({ length: file.length, faults: [] });

    const rival = writer({ compress });
    rival.append(long);
    await expect(rival.sync()).rejects.toThrow(/a-00001/);

    await volume.overwrite(file.name, 17e6, [Buffer.alloc(40)]);
    expect((await mendFile(archive, file)).faults).toHaveLength(1);
    expect(await mendFile(archive, file)).toEqual({ length: file.length, faults: [] });
    expect(bodyOf(await archive.read(places[1])).toString()).toBe('after');
    expect((await volume.list('')).find(({ name }) => name.endsWith('.damaged')).length).toBe(places[0].length);
  });

  it('counts in a sync only what came before it', async () => {
    const { archive, writer } = await opened();
    const own = writer();
    const first = own.append(packed('first').response);
    const syncing = own.sync();
    const second = own.append(packed('second').response);
    const ends = [first, second].map(({ file, offset, length }) => [{ name: file, length: offset + length }]);
    expect(await Promise.all([syncing, own.sync()])).toEqual(ends);
    expect(bodyOf(await archive.read(second)).toString()).toBe('second');
  });

  it('never writes over a file, and stays failed', async () => {
    const { writer } = await opened();
    const [first, second] = [writer(), writer()];
    for (const own of [first, second]) own.append(packed('text').response);
    await first.sync();
    await expect(second.sync()).rejects.toThrow(/a-00001/);
    await expect(second.sync()).rejects.toThrow(/a-00001/);
  });

  it.each([
    ['drops a short tail', 100, 0],
    ['sets a long tail aside', 100_000, 2],
  ])('%s, wherever recovery is killed', async (_, size, kept) => {
    for (let survived = 0, finished = false; !finished; survived++) {
      const { volume, archive, writer } = await opened();
      const own = writer();
      const { offset, length } = own.append(packed('committed').response);
      own.append(packed(noise(size)).response);
      const others = [writer({ firstNumber: 2 }), writer({ prefix: 'a-b' })];
      for (const other of others) other.append(packed(noise(size)).response);
      const [, , [foreign]] = await Promise.all([own, ...others].map((each) => each.sync()));
      const committed = [{ name: 'a-00001.warc.gz', length: offset + length }];

      let steps = 0;
      const dying = new Proxy(volume, {
        get: (_, method) => (steps++ > survived ? undefined : (volume[method].bind?.(volume) ?? volume[method])),
      });
      finished = await new Archive(dying).recover('a', committed).then(Boolean, () => false);
      await archive.recover('a', committed);
      expect(await archive.list()).toEqual([...committed, foreign]);
      expect((await volume.list('a-0')).filter(({ name, length }) => name.endsWith('.uncommitted') && length > size)).toHaveLength(kept);
    }
  });

  it('reports a file that is short or missing', async () => {
    const { archive, writer } = await opened();
    const own = writer();
    own.append(packed('text').response);
    const [{ name, length }] = await own.sync();
    const committed = [
      { name, length: length + 9 },
      { name: 'a-00002.warc.gz', length },
    ];
    expect(await archive.recover('a', committed)).toEqual([
      expect.stringMatching(/00001.* 9 B short/),
      expect.stringMatching(/00002.* missing/),
    ]);
    await expect(archive.read({ file: name, offset: length, length: 9 })).rejects.toThrow(/ends before/);
    await expect(archive.read(whole(committed[1]))).rejects.toThrow(/missing/);
  });

  it("seals a dead node's file", async () => {
    const { archive, writer } = await opened();
    const own = writer();
    const place = own.append(packed('committed').response);
    own.append(packed('late').response);
    await own.sync();
    const file = { name: place.file, length: place.offset + place.length };
    await archive.seal(file, 'sealed.warc.gz');
    for (const _ of [1, 2]) await archive.remove(file.name);
    await expect(archive.seal(file, 'sealed.warc.gz')).rejects.toThrow(/missing/);
    expect(await archive.list()).toEqual([{ name: 'sealed.warc.gz', length: file.length }]);
    expect(bodyOf(await archive.read({ ...place, file: 'sealed.warc.gz' })).toString()).toBe('committed');
  });
}
