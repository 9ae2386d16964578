import fs from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { buffer } from 'node:stream/consumers';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { Bucket } from '../../src/archive/bucket.ts';
import { bucketUrl } from '../../src/archive/s3-access.ts';
import { listen, pem } from '../net/support.ts';
import { launch } from '../support/command.ts';
import { scratch, scratchFile } from '../support/scratch.ts';
import { serveWeb, tree } from '../support/web.ts';
import { behavesAsAnArchive } from './contract.ts';
import { startSeaweed, weed } from './seaweed.ts';

if (!weed) console.warn('Skipping the tests against S3: they need SeaweedFS, whose program "weed" is not on PATH.');

function setEnv(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
}

// Whoever runs the tests may have an account of their own, which is not to be used.
beforeEach(() => {
  for (const name of Object.keys(process.env)) if (name.startsWith('AWS_')) vi.stubEnv(name, undefined);
  const none = `${scratch()}/none`;
  setEnv({ AWS_EC2_METADATA_DISABLED: 'true', AWS_CONFIG_FILE: none, AWS_SHARED_CREDENTIALS_FILE: none });
});
afterEach(() => vi.unstubAllEnvs());

describe.skipIf(!weed && !process.env.CI)('on SeaweedFS', () => {
  let storage: Awaited<ReturnType<typeof startSeaweed>>;
  let folders = 0;
  beforeAll(async () => {
    if (!weed) throw new Error('CI must run the tests against S3. Put "weed", from SeaweedFS, on PATH.');
    storage = await startSeaweed();
  });
  beforeEach(() => setEnv(storage.env));
  afterAll(() => storage?.stop());

  behavesAsAnArchive(() => new Bucket(`s3://crawls/a b+é&/${folders++}`));

  it('names a wrong key and a wrong bucket', async () => {
    const place = { file: 'a', offset: 0, length: 1 };
    await expect(new Bucket('s3://other').read(place)).rejects.toThrow(/NoSuchBucket/);
    setEnv({ AWS_SECRET_ACCESS_KEY: 'wrong' });
    await expect(new Bucket('s3://crawls').read(place)).rejects.toThrow(/403 Signature/);
  });

  it('is crawled into with a profile, and needs none for the commands that read no record', async () => {
    const { AWS_ACCESS_KEY_ID: id, AWS_SECRET_ACCESS_KEY: secret, AWS_ENDPOINT_URL: endpoint } = storage.env;
    const config = scratchFile('config', `[profile own]\naws_access_key_id=${id}\naws_secret_access_key=${secret}\n`);
    setEnv({ AWS_ACCESS_KEY_ID: undefined, AWS_SECRET_ACCESS_KEY: undefined, AWS_ENDPOINT_URL: endpoint });
    const web = await serveWeb({ 'a.test': tree('a', 3) });
    const dir = scratch();
    const run = (args, env = {}) => launch([...args, '--dir', dir], { env }).ended;
    const crawl = ['crawl', web.url('a.test'), '--dns', web.dns, '--delay', '0', '--archive', 's3://crawls/profile'];
    expect(await run(crawl, { AWS_CONFIG_FILE: config, AWS_PROFILE: 'own' })).toMatchObject({ code: 0 });
    for (const args of [['status'], ['why', web.url('a.test')], ['add', web.url('a.test', '/new')]]) {
      expect(await run(args)).toMatchObject({ code: 0 });
    }
    expect(await run(['check'])).toMatchObject({ code: 2, stderr: expect.stringContaining('no credentials') });
  });
});

const KEYS = { AWS_ACCESS_KEY_ID: 'id', AWS_SECRET_ACCESS_KEY: 'secret' };

async function bucketThat(respond, env = KEYS) {
  const { port } = await listen(http.createServer(async (request, response) => respond(request, response, await buffer(request))));
  setEnv({ AWS_ENDPOINT_URL: `http://127.0.0.1:${port}`, ...env });
  return new Bucket('s3://crawls/a');
}

describe('on faulty storage', () => {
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
    const bucket = await bucketThat((_, response) => response.writeHead(503).end('<Code>SlowDown</Code>'), {
      ...KEYS,
      AWS_MAX_ATTEMPTS: '2',
    });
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

describe('credentials', () => {
  const signerOf = ({ headers }) => /Credential=([^/]+)\/\d+\/([^/]+)/.exec(headers.authorization).slice(1).join(' ');

  it('come from a profile with its region, and are read again when the token has expired', async () => {
    const profile = (id) => `[own]\naws_access_key_id=${id}\naws_secret_access_key=s\naws_session_token=${id}\n`;
    const file = scratchFile('credentials', profile('old'));
    const env = {
      AWS_PROFILE: 'own',
      AWS_SHARED_CREDENTIALS_FILE: file,
      AWS_CONFIG_FILE: scratchFile('config', '[profile own]\nregion=eu-west-1'),
    };
    const signers = [];
    const bucket = await bucketThat((request, response) => {
      signers.push(signerOf(request));
      if (request.headers['x-amz-security-token'] === 'new') return response.end();
      fs.writeFileSync(file, profile('new'));
      response.writeHead(400).end('<Code>ExpiredToken</Code>');
    }, env);
    await bucket.remove('file');
    expect(signers).toEqual(['old eu-west-1', 'new eu-west-1']);
  });

  it("come from a container's role, and are renewed when they run out", async () => {
    let issued = 0;
    const role = await listen(
      http.createServer((_, response) => {
        const Expiration = new Date(Date.now() + 3_600_000).toISOString();
        response.end(JSON.stringify({ AccessKeyId: `role${++issued}`, SecretAccessKey: 's', Token: 't', Expiration }));
      }),
    );
    const signers = [];
    const bucket = await bucketThat((request, response) => response.end(void signers.push(signerOf(request))), {
      AWS_CONTAINER_CREDENTIALS_FULL_URI: `http://127.0.0.1:${role.port}/`,
    });
    await bucket.remove('file');
    await bucket.remove('file');
    vi.setSystemTime(Date.now() + 7_200_000);
    onTestFinished(() => vi.useRealTimers());
    await bucket.remove('file');
    expect(signers).toEqual(['role1 us-east-1', 'role1 us-east-1', 'role2 us-east-1']);
  });

  it('that have expired for good are named as the cause', async () => {
    const bucket = await bucketThat((_, response) => response.writeHead(400).end('<Code>ExpiredToken</Code>'));
    await expect(bucket.remove('file')).rejects.toThrow(/ExpiredToken. Renew the credentials/);
  });

  it('are asked for at the first request', async () => {
    const bucket = await bucketThat((_, response) => response.end(), {});
    await expect(bucket.list('')).rejects.toThrow(/no credentials.*AWS_ACCESS_KEY_ID/);
    expect(() => new Bucket('s3://')).toThrow(/names no bucket/);
  });

  it('sign for the region in which the bucket turns out to be', async () => {
    const bucket = await bucketThat((request, response) =>
      response.writeHead(signerOf(request) === 'id eu-north-1' ? 200 : 301, { 'x-amz-bucket-region': 'eu-north-1' }).end(),
    );
    expect(await bucket.list('')).toEqual([]);
  });
});

it.each([
  ['crawls', { region: 'eu-west-1' }, 'https://crawls.s3.eu-west-1.amazonaws.com'],
  ['a.b', { region: 'eu-west-1' }, 'https://s3.eu-west-1.amazonaws.com/a.b'],
  ['crawls', { region: 'cn-north-1' }, 'https://crawls.s3.cn-north-1.amazonaws.com.cn'],
  ['crawls', { region: 'auto', endpoint: 'https://s3.example.org/' }, 'https://s3.example.org/crawls'],
  ['crawls', { region: 'auto', endpoint: 'https://s3.example.org', style: 'virtual' }, 'https://crawls.s3.example.org'],
])('finds the bucket %s with %j', (bucket, access, url) => {
  expect(bucketUrl(bucket, access)).toBe(url);
});

it("trusts the storage's certificate by --ca", async () => {
  const { port } = await listen(https.createServer({ key: pem('key'), cert: pem('valid') }, (_, response) => response.end()));
  setEnv({ ...KEYS, AWS_ENDPOINT_URL: `https://127.0.0.1:${port}` });
  await expect(new Bucket('s3://crawls').list('')).rejects.toThrow(/not trusted.*--ca/);
  expect(await new Bucket('s3://crawls', scratchFile('ca.pem', pem('authority'))).list('')).toEqual([]);
});
