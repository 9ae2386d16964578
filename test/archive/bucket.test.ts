import { once } from 'node:events';
import http from 'node:http';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { Bucket } from '../../src/archive/bucket.ts';
import { behavesAsAnArchive } from './contract.ts';
import { startSeaweed, weed } from './seaweed.ts';

if (!weed) console.warn('Skipping the tests against S3: they need SeaweedFS, whose program "weed" is not on PATH.');

describe.skipIf(!weed && !process.env.CI)('on SeaweedFS', () => {
  let storage: Awaited<ReturnType<typeof startSeaweed>>;
  let folders = 0;
  beforeAll(async () => {
    if (!weed) throw new Error('CI must run the tests against S3. Put "weed", from SeaweedFS, on PATH.');
    storage = await startSeaweed();
  });
  afterAll(() => storage?.stop());

  behavesAsAnArchive(() => new Bucket(`s3://crawls/a b+é&/${folders++}`, storage.env));

  it('names a wrong key and a wrong bucket', async () => {
    const place = { file: 'a', offset: 0, length: 1 };
    await expect(new Bucket('s3://crawls', { ...storage.env, AWS_SECRET_ACCESS_KEY: 'wrong' }).read(place)).rejects.toThrow(
      /403 Signature/,
    );
    await expect(new Bucket('s3://other', storage.env).read(place)).rejects.toThrow(/NoSuchBucket/);
  });
});

describe('on faulty storage', () => {
  async function bucketThat(respond, env = {}) {
    const server = http.createServer(async (request, response) => respond(request, response, await buffer(request)));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    const AWS_ENDPOINT_URL = `http://127.0.0.1:${server.address().port}`;
    return new Bucket('s3://crawls/a', { AWS_ENDPOINT_URL, AWS_ACCESS_KEY_ID: 'id', AWS_SECRET_ACCESS_KEY: 'secret', ...env });
  }

  it('tries again, and knows its own file when an answer was lost', async () => {
    const seen = [];
    const bucket = await bucketThat((request, response, body) => {
      seen.push({ method: request.method, body });
      if (seen.length === 1) return response.writeHead(503).end();
      if (seen.length === 2) return request.socket.destroy();
      return request.method === 'PUT' ? response.writeHead(412).end() : response.writeHead(206).end(seen[1].body);
    });
    await bucket.write('file', 0, [Buffer.from('record')]);
    expect(seen.map(({ method }) => method)).toEqual(['PUT', 'PUT', 'PUT', 'GET']);
  });

  it('gives up with the cause', async () => {
    const bucket = await bucketThat((_, response) => response.writeHead(503).end('<Code>SlowDown</Code>'), { AWS_MAX_ATTEMPTS: '2' });
    await expect(bucket.remove('file')).rejects.toThrow(/Cannot reach s3:\/\/crawls\/a: 503 SlowDown/);
  });

  it('follows a listing over several pages', async () => {
    const page = (key, more) => `<R><Contents><Key>a/${key}</Key><Size>3</Size></Contents>${more}</R>`;
    const bucket = await bucketThat(({ url }, response) =>
      response.end(url.includes('token=x%26') ? page('2', '') : page('1&amp;', '<NextContinuationToken>x&amp;</NextContinuationToken>')),
    );
    expect((await bucket.list('')).map(({ name }) => name)).toEqual(['1&', '2']);
  });
});

it('says which setting is missing', () => {
  expect(() => new Bucket('s3://crawls', {})).toThrow(/AWS_ACCESS_KEY_ID/);
  expect(() => new Bucket('s3://', {})).toThrow(/names no bucket/);
});
