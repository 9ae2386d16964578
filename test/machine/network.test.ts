import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { canIsolate, isolated } from '../support/isolated.ts';
import { scratch } from '../support/scratch.ts';

/** A site on both loopback addresses, and the system's name server, which knows one name. Then it runs its arguments. */
const servers = (name, records) => `
  const names = require('node:dgram').createSocket('udp4').bind(53, '127.0.0.1');
  names.on('message', (query, { port }) => {
    const end = query.indexOf(0, 12) + 5;
    const known = query.toString('latin1', 13, end - 5).replace(/[^\\w]/g, '.').toLowerCase() === '${name}';
    const record = known ? ${JSON.stringify(records)}[query.readUInt16BE(end - 4)] : undefined;
    const header = Buffer.from([query[0], query[1], 0x81, known ? 0x80 : 0x83, 0, 1, 0, record ? 1 : 0, 0, 0, 0, 0]);
    names.send([header, query.subarray(12, end), Buffer.from(record ?? '', 'hex')], port, '127.0.0.1');
  });
  require('node:http').createServer((request, response) => response.end(request.socket.localAddress)).listen(80, '::', () =>
    require('node:child_process').spawn(process.execPath, process.argv.slice(2), { stdio: ['ignore', 'inherit', 'ignore'] }).on('exit', process.exit));`;

const A = (last) => `c00c000100010000003c00047f00000${last}`;
const AAAA = `c00c001c00010000003c0010${'0'.repeat(31)}1`;

async function crawlOn(setup, seed, ...known) {
  const dir = scratch();
  fs.writeFileSync(path.join(dir, 'servers.cjs'), servers(...known));
  fs.writeFileSync(path.join(dir, 'resolv.conf'), 'nameserver 127.0.0.1\nsearch office.test\n');
  const crawl = `node servers.cjs "$DRAGLINE" crawl ${seed} --delay 0 --format jsonl || dragline why ${seed} --json`;
  return JSON.parse(await isolated(dir, `mount --bind resolv.conf /etc/resolv.conf; ${setup}; ${crawl}`));
}

it.skipIf(!canIsolate)("reaches a seed that only the system's resolver knows, by a search domain", async () => {
  expect(await crawlOn('true', 'http://wiki.team/', 'wiki.team.office.test', { 1: A(1) })).toMatchObject({ status: 200 });
});

it.skipIf(!canIsolate)('reaches a dual-stack site with no route to its IPv4 address', async () => {
  const page = await crawlOn('ip route add unreachable 127.0.0.9 table local', 'http://a.test/', 'a.test', { 1: A(9), 28: AAAA });
  expect(page).toMatchObject({ status: 200, bytes: '::1'.length });
});

it.skipIf(!canIsolate)('says why IPv4 failed on a machine whose IPv6 leads nowhere', async () => {
  const setup = 'ip address del ::1/128 dev lo';
  expect(await crawlOn(setup, 'http://a.test:81/', 'a.test', { 1: A(1), 28: AAAA })).toMatchObject({ reason: 'refused' });
});
