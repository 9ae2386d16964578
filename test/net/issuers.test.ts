import { execFileSync } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import fs from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { Resolver } from '../../src/net/resolver.ts';
import { launch } from '../support/command.ts';
import { scratch, scratchFile } from '../support/scratch.ts';
import { connect, echoServer, listen, pem } from './support.ts';

/** A site that shows only its own certificate, below `depth` intermediates and a root, which are all published at `host`. */
async function incompleteSite({ depth = 1, host = 'a.test', format = 'der' } = {}) {
  const dir = scratch();
  const openssl = (line) => execFileSync('openssl', line.split(' '), { cwd: dir, stdio: 'pipe' });
  const read = (name) => fs.readFileSync(path.join(dir, name), 'utf8');
  const forms = {
    der: (name) => new X509Certificate(read(`${name}.pem`)).raw,
    pem: (name) => read(`${name}.pem`),
    pkcs7: (name) => openssl(`crl2pkcs7 -nocrl -certfile 0.pem -certfile ${name}.pem -outform der`),
  };
  const asked = [];
  const publisher = await listen(
    http.createServer(({ url, headers }, response) => {
      asked.push({ url, headers });
      response.end(forms[format](url.slice(1)));
    }),
  );
  for (let level = 0; level <= depth + 1; level++) {
    const issued = ` -CA ${level - 1}.pem -CAkey ${level - 1}.key -addext authorityInfoAccess=caIssuers;URI:http://${host}:${publisher.port}/${level - 1}`;
    const kind = level > depth ? 'basicConstraints=CA:FALSE -addext subjectAltName=DNS:a.test' : 'basicConstraints=critical,CA:TRUE';
    const key = `-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout ${level}.key`;
    openssl(`req -x509 ${key} -subj /CN=level${level} -out ${level}.pem -addext ${kind}${level > 0 ? issued : ''}`);
  }
  const identity = { key: read(`${depth + 1}.key`), cert: read(`${depth + 1}.pem`) };
  const site = await listen(https.createServer(identity, (_, response) => response.setHeader('connection', 'close').end()));
  const resolver = new Resolver({ servers: [], timeout: 1000, hostsFile: scratchFile('hosts', '127.0.0.1 a.test issuer.test') });
  return { asked, url: `https://a.test:${site.port}/`, options: { ca: read('0.pem'), resolver } };
}

describe('a certificate that the server leaves out', () => {
  it.each(['der', 'pem', 'pkcs7'])("is fetched as %s, once, and without the user's headers", async (format) => {
    const { url, options, asked } = await incompleteSite({ format });
    const { send } = connect({ ...options, headers: [['Authorization', 'secret']] });
    const exchanges = [...(await Promise.all([send(url), send(url)])), await send(url)];
    expect(exchanges.map(({ status }) => status)).toEqual([200, 200, 200]);
    expect(asked.map(({ url, headers }) => [url, headers.authorization])).toEqual([['/1', undefined]]);
  });

  it('may be one of several', async () => {
    const { url, options, asked } = await incompleteSite({ depth: 2 });
    expect((await connect(options).send(url)).status).toBe(200);
    expect(asked.map(({ url }) => url)).toEqual(['/2', '/1']);
  });

  it.each([0, 1])('brings no trust with it, at %i below an unknown root', async (depth) => {
    const { url, options, asked } = await incompleteSite({ depth });
    const { send } = connect({ ...options, ca: undefined });
    for (const _ of [1, 2]) await expect(send(url)).rejects.toThrow(/unknown/);
    expect(asked.at(-1).url).toBe('/0');
  });

  it('does not excuse a wrong name', async () => {
    const { url, options } = await incompleteSite();
    await expect(connect({ ...options, allowPrivate: true }).send(url.replace('a.test', 'b.test'))).rejects.toThrow(/not for b\.test/);
  });

  it('is not fetched from a private host that the user did not name', async () => {
    const { url, options, asked } = await incompleteSite({ host: 'issuer.test' });
    await expect(connect(options).send(url)).rejects.toMatchObject({ reason: 'tls', message: expect.stringMatching(/private address/) });
    expect(asked).toEqual([]);
    expect((await connect({ ...options, allowPrivate: true }).send(url)).status).toBe(200);
  });
});

it('trusts NODE_EXTRA_CA_CERTS beside --ca', async () => {
  const site = await echoServer('valid');
  const env = { NODE_EXTRA_CA_CERTS: scratchFile('extra.pem', pem('authority')) };
  const args = ['crawl', site.at('127.0.0.1'), '--ca', scratchFile('ca.pem', pem('self-signed')), '--dir', scratch(), '--delay', 0];
  const { stdout } = await launch([...args, '--format', 'jsonl'], { env }).ended;
  expect(JSON.parse(stdout)).toMatchObject({ status: 200 });
});
