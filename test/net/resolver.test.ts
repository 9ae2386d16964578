import dgram from 'node:dgram';
import { once } from 'node:events';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { systemClock } from '../../src/base/clock.ts';
import { inDiallingOrder, ownFamilies } from '../../src/net/families.ts';
import { Resolver } from '../../src/net/resolver.ts';
import { scratchFile } from '../support/scratch.ts';

vi.mock(import('../../src/net/families.ts'), async (original) => ({ ...(await original()), ownFamilies: vi.fn() }));

const A = 1;
const AAAA = 28;
const LOOPBACK = { [A]: '00047f000001', [AAAA]: `0010${'0'.repeat(31)}1` };

/** A name server that gives `{ code, type, ttl }` to every question, or holds its answers back while `silent`. */
async function resolverFor({
  code = 0,
  type = A,
  ttl = 300,
  silent = false,
  drops = 0,
  own = { ipv4: true, ipv6: false },
  ...options
} = {}) {
  vi.mocked(ownFamilies).mockReturnValue(own);
  const questions = [];
  const held = [];
  const server = dgram.createSocket('udp4').on('message', (query, { port }) => {
    const end = query.indexOf(0, 12) + 5;
    const asked = query.readUInt16BE(end - 4);
    questions.push(asked);
    if (asked === drops) return;
    const answers = code === 0 && [type].flat().includes(asked);
    const header = [query[0], query[1], 0x81, 0x80 | code, 0, 1, 0, Number(answers), 0, 0, 0, 0];
    const record = answers ? `c00c${asked.toString(16).padStart(4, '0')}0001${ttl.toString(16).padStart(8, '0')}${LOOPBACK[asked]}` : '';
    const reply = () => server.send([Buffer.from(header), query.subarray(12, end), Buffer.from(record, 'hex')], port, '127.0.0.1');
    if (silent) held.push(reply);
    else reply();
  });
  await once(server.bind(0, '127.0.0.1'), 'listening');
  const resolver = new Resolver({ servers: [`127.0.0.1:${server.address().port}`], timeout: 20_000, ...options });
  onTestFinished(() => {
    resolver.close();
    server.close();
    vi.restoreAllMocks();
  });
  const speak = () => {
    silent = false;
    for (const reply of held) reply();
  };
  return { resolver, questions, speak };
}

describe('the resolver', () => {
  it.each([
    [300, 300],
    [0, 1],
    [999_999, 3600],
  ])('asks once for a TTL of %i s, and again after %i s', async (ttl, seconds) => {
    const { resolver, questions } = await resolverFor({ ttl });
    const now = vi.spyOn(systemClock, 'now').mockReturnValue(1e12);
    const answers = await Promise.all(['a.test', 'A.test', 'a.test.'].map((name) => resolver.resolve(name)));
    expect([...answers, await resolver.resolve('a.test')]).toEqual(
      Array(4).fill({ addresses: ['127.0.0.1'], expires: 1e12 + seconds * 1000 }),
    );
    expect(questions).toEqual([A]);
    now.mockReturnValue(answers[0].expires);
    await resolver.resolve('a.test');
    expect(questions).toEqual([A, A]);
  });

  it('asks for IPv6 when there is no IPv4', async () => {
    const { resolver, questions } = await resolverFor({ type: AAAA });
    expect([(await resolver.resolve('a.test')).addresses, questions]).toEqual([['::1'], [A, AAAA]]);
  });

  it.each([
    ['both families', { ipv4: true, ipv6: true }, ['127.0.0.1', '::1']],
    ['only IPv6', { ipv4: false, ipv6: true }, ['::1', '127.0.0.1']],
    ['only IPv4', { ipv4: true, ipv6: false }, ['127.0.0.1']],
  ])('gives a machine with %s what it can use of a dual-stack site', async (_, own, addresses) => {
    const { resolver } = await resolverFor({ type: [A, AAAA], own });
    expect((await resolver.resolve('a.test')).addresses).toEqual(addresses);
  });

  it('does not wait for a server that drops the question for IPv6', async () => {
    const server = { drops: AAAA, own: { ipv4: true, ipv6: true } };
    expect((await (await resolverFor(server)).resolver.resolve('a.test')).addresses).toEqual(['127.0.0.1']);
    await expect((await resolverFor({ ...server, code: 3 })).resolver.resolve('a.test')).rejects.toMatchObject({ retryable: false });
  });

  it('lets the families take turns', () => {
    const addresses = ['127.0.0.1', '127.0.0.2', '127.0.0.3', '::1'];
    expect(inDiallingOrder(addresses, { ipv4: true, ipv6: true })).toEqual(['127.0.0.1', '::1', '127.0.0.2', '127.0.0.3']);
  });

  it.each([
    ['does not exist', { code: 3 }, [A]],
    ['has no address', { type: 0 }, [A, AAAA]],
  ])('remembers a name that %s', async (_, server, asked) => {
    const { resolver, questions } = await resolverFor(server);
    for (const _ of [1, 2]) await expect(resolver.resolve('a.test')).rejects.toMatchObject({ reason: 'dns', retryable: false });
    expect(questions).toEqual(asked);
  });

  it.each([{ code: 2 }, { code: 5 }, { silent: true, timeout: 100 }])(
    'holds nothing against a name when its server is %j',
    async (server) => {
      const { resolver, questions } = await resolverFor(server);
      for (const _ of [1, 2]) {
        const before = questions.length;
        await expect(resolver.resolve('a.test')).rejects.toMatchObject({ reason: 'dns', retryable: true });
        await vi.waitUntil(() => questions.length > before);
      }
    },
  );

  it('asks nobody about addresses, localhost and names in the hosts file', async () => {
    const hostsFile = scratchFile('hosts', '::1 both.test\r\n127.0.0.7\tBoth.test other.test # not.test\nnonsense x.test\n');
    const { resolver, questions } = await resolverFor({ hostsFile });
    const names = ['127.0.0.5', '[::1]', 'app.localhost', 'both.test', 'other.test'];
    const found = await Promise.all(names.map(async (name) => (await resolver.resolve(name)).addresses.join()));
    expect([found, questions]).toEqual([['127.0.0.5', '::1', '127.0.0.1,::1', '127.0.0.7,::1', '127.0.0.7'], []]);
  });

  it('keeps a bounded number of questions open, and gets through the rest', async () => {
    const { resolver, questions, speak } = await resolverFor({ silent: true });
    const all = Promise.all(Array.from({ length: 500 }, (_, i) => resolver.resolve(`host${i}.test`)));
    await vi.waitUntil(() => questions.length >= 100);
    expect(questions).toHaveLength(100);
    speak();
    expect(await all).toHaveLength(500);
  });

  it('fails all that waits when it is closed', async () => {
    const { resolver } = await resolverFor({ silent: true });
    const all = Promise.allSettled(Array.from({ length: 200 }, (_, i) => resolver.resolve(`host${i}.test`)));
    resolver.close();
    expect(new Set((await all).map(({ reason }) => reason.reason))).toEqual(new Set(['local']));
  });

  it.each(['dns.test', '127.0.0.1:0', '127.0.0.1:99999', '', '[::1]:x'])('refuses the server %j', (server) => {
    expect(() => new Resolver({ servers: [server], timeout: 1000 })).toThrow(/--dns takes/);
  });
});
