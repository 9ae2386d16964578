// src/net/tls.ts and tls-session.ts save CPU by relying on how Node works inside. Each test here fails when that changes.
import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import tls from 'node:tls';
import { afterEach, expect, it, vi } from 'vitest';
import { withoutCertificate } from '../../src/net/tls-session.ts';
import { connect, echoServer, pem } from './support.ts';

afterEach(() => vi.restoreAllMocks());

it('spares Node the description of the whole chain', async () => {
  const site = await echoServer('valid');
  const describe = vi.spyOn(tls.TLSSocket.prototype, 'getPeerCertificate');
  const plain = tls.connect({ host: '127.0.0.1', port: site.port, ca: pem('authority') });
  await once(plain, 'secureConnect');
  plain.destroy();
  await connect({ ca: pem('authority') }).send(site.at());
  expect(describe.mock.calls).toEqual([[true], []]);
});

it('takes the certificate out of a session, which still resumes when it is set after connecting', async () => {
  const site = await echoServer('valid');
  const dial = () => tls.connect({ host: '127.0.0.1', port: site.port, ca: pem('authority') }).resume();
  const first = dial();
  const [session] = await once(first, 'session');
  first.destroy();
  const slim = withoutCertificate(session);
  const { raw } = new X509Certificate(pem('valid'));
  expect([session.includes(raw), slim.includes(raw)]).toEqual([true, false]);

  const second = dial();
  second.setSession(slim);
  await once(second, 'secureConnect');
  expect([second.isSessionReused(), second.authorized]).toEqual([true, true]);
  second.destroy();
});
