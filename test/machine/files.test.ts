import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { temporaryFolder } from '../../src/base/temporary.ts';
import { writeOutput } from '../../src/export/output.ts';
import { locateChromium } from '../../src/render/locate.ts';
import { haveChromium } from '../support/chromium.ts';
import { crawlOf, eventually } from '../support/crawl.ts';
import { canIsolate, isolated } from '../support/isolated.ts';
import { scratch } from '../support/scratch.ts';
import { serveWeb, tree } from '../support/web.ts';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

it('leaves the later of two exports to one file whole', async () => {
  const out = path.join(scratch(), 'pages.jsonl');
  async function* other() {
    yield 'the other';
  }
  async function* interrupted() {
    yield 'first ';
    await writeOutput(other(), out);
    expect(fs.readFileSync(out, 'utf8')).toBe('the other');
    yield 'and last';
  }
  await writeOutput(interrupted(), out);
  expect([fs.readFileSync(out, 'utf8'), fs.readdirSync(path.dirname(out))]).toEqual(['first and last', ['pages.jsonl']]);
});

it("clears away a killed command's scratch folder, and not a running one's", () => {
  vi.stubEnv('TMPDIR', scratch());
  const running = temporaryFolder();
  const killed = running.path.replace(`-${process.pid}-`, `-${spawnSync('true').pid}-`);
  fs.mkdirSync(killed);
  temporaryFolder().remove();
  expect(fs.readdirSync(process.env.TMPDIR)).toEqual([path.basename(running.path)]);
  running.remove();
});

it.skipIf(!haveChromium())("clears away a killed crawl's browser profile", async () => {
  const web = await serveWeb({ 'a.test': { '/': '<script src="/slow.js"></script>', '/slow.js': { socket() {} } } });
  const { start } = crawlOf(web);
  const temporary = scratch();
  vi.stubEnv('TMPDIR', temporary);
  const { child, ended } = start(web.url('a.test'), '--render', 'always');
  await eventually(() => web.paths().includes('/slow.js'));
  child.kill('SIGKILL');
  await ended;
  expect(fs.readdirSync(temporary)).toHaveLength(1);
  // The browser writes to it until it has quit.
  await eventually(() => {
    temporaryFolder().remove();
    return fs.readdirSync(temporary).length === 0;
  });
});

it('does not fail over a scratch folder that the system will not let go, as Windows may', () => {
  vi.stubEnv('TMPDIR', scratch());
  const remove = vi.spyOn(fs, 'rmSync').mockImplementationOnce(() => {
    throw Object.assign(new Error('in use'), { code: 'EBUSY' });
  });
  expect(temporaryFolder().remove).not.toThrow();
  expect(remove).toHaveBeenCalled();
});

it("prefers a Chrome to Ubuntu's stub for the Chromium snap", () => {
  const dir = scratch();
  vi.stubEnv('PATH', dir).stubEnv('DRAGLINE_CHROMIUM', '');
  fs.writeFileSync(path.join(dir, 'chromium-browser'), '#!/bin/sh\nif ! [ -x /snap/bin/chromium ]; then exit 1; fi', { mode: 0o755 });
  expect(locateChromium()).toBe(path.join(dir, 'chromium-browser'));
  fs.writeFileSync(path.join(dir, 'google-chrome'), '#!/bin/sh', { mode: 0o755 });
  expect(locateChromium()).toBe(path.join(dir, 'google-chrome'));
});

it.skipIf(!canIsolate)('reads a crawl on a full disk, and says that it is full where it must write', async () => {
  const web = await serveWeb({ 'a.test': tree('a', 3) });
  const { dir, crawl } = crawlOf(web);
  await crawl(web.url('a.test'));
  const commands = ['status --json', 'export pages --fields title', 'add http://a.test/new', 'search a', 'rank', 'crawl'];
  const output = await isolated(
    scratch(),
    `mkdir crawl; mount -t tmpfs -o size=2m tmpfs crawl; cp -r ${dir}/{state.sqlite,archive} crawl; cat /dev/zero >crawl/filler 2>&- || true
     ${commands.map((command) => `dragline ${command} || true; echo @`).join('\n')}`,
  );
  const [status, exported, ...refusals] = output.split('@\n').slice(0, -1);
  expect(JSON.parse(status)).toMatchObject({ fetched: 3 });
  expect(exported).toContain('a 2');
  expect(refusals).toEqual(Array(4).fill(expect.stringMatching(/The disk that holds \S+ is full/)));
});
