import { once } from 'node:events';
import net from 'node:net';
import path from 'node:path';
import type { Browser, BrowserContext, LaunchOptions } from 'playwright-core';
import { DraglineError, messageOf } from '../base/errors.ts';
import { type Temporary, temporaryFolder } from '../base/temporary.ts';
import { NoBrowser } from './needs-browser.ts';
import { LATE, within } from './within.ts';

/** How long a healthy browser may take over a small thing, on a busy machine. */
export const PATIENCE = 10_000;

const SWITCHES = [
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--proxy-bypass-list=<-loopback>',
  '--disable-quic',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--disable-domain-reliability',
  '--no-pings',
  '--disable-gpu',
  '--blink-settings=imagesEnabled=false',
  '--js-flags=--max-old-space-size=1024',
];
const PRIVATE_VARIABLE = /^(?:DRAGLINE_|AWS_|PG)|_proxy$/i;

/** Chromium's sandbox cannot run as root, nor in most containers. */
async function launchSandboxed(folder: string, options: LaunchOptions): Promise<Browser> {
  const { chromium } = await import('playwright-core');
  // Only a persistent context lets us say where the profile goes. Left to Playwright, it would stay for ever after a kill.
  const launch = async (chromiumSandbox: boolean): Promise<Browser> => {
    const places = { artifactsDir: path.join(folder, 'artifacts'), env: { ...options.env, TMPDIR: folder } };
    const context = await chromium.launchPersistentContext(path.join(folder, 'profile'), { ...options, ...places, chromiumSandbox });
    return context.browser() as Browser;
  };
  if (process.getuid?.() === 0) return launch(false);
  try {
    return await launch(true);
  } catch (error) {
    if (!/sandbox(?:ing failed|!)|namespace/i.test(messageOf(error))) throw error;
    process.emitWarning('Chromium cannot use its sandbox on this machine, so pages are rendered without it.');
    return launch(false);
  }
}

/**
 * A browser with no network. Its tabs are fed by interception; whatever that misses, such as sockets and pop-ups,
 * goes to a proxy that hangs up. It is driven over a pipe, and quits when the pipe closes, so it cannot outlive this process.
 */
export class Chromium {
  private killed = false;

  private constructor(
    private readonly browser: Browser,
    private readonly deadEnd: string,
    private readonly pid: number | undefined,
    private readonly folder: Temporary,
  ) {}

  static async launch(executablePath: string): Promise<Chromium> {
    const deadEnd = net.createServer((socket) => socket.destroy()).unref();
    await once(deadEnd.listen(0, '127.0.0.1'), 'listening');
    const proxy = `http://127.0.0.1:${(deadEnd.address() as net.AddressInfo).port}`;
    const folder = temporaryFolder();
    let browser: Browser | undefined;
    try {
      browser = await launchSandboxed(folder.path, {
        executablePath,
        args: [...SWITCHES, `--proxy-server=${proxy}`],
        env: Object.fromEntries(Object.entries(process.env).filter(([name]) => !PRIVATE_VARIABLE.test(name))),
        timeout: 6 * PATIENCE,
        // The crawl decides what a signal means: the first Ctrl-C lets pages in flight finish.
        handleSIGINT: false,
        handleSIGTERM: false,
        handleSIGHUP: false,
      });
      browser.on('disconnected', () => deadEnd.close());
      const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
      return new Chromium(browser, proxy, processInfo.find(({ type }) => type === 'browser')?.id, folder);
    } catch (error) {
      await browser?.close();
      deadEnd.close();
      folder.remove();
      const cause = /\[err\] (.*)/.exec(messageOf(error))?.[1] ?? messageOf(error).split('\n')[0];
      throw new NoBrowser(`${executablePath} did not start (${cause}). Set DRAGLINE_CHROMIUM to a Chromium or Chrome that runs.`);
    }
  }

  get alive(): boolean {
    return !this.killed && this.browser.isConnected();
  }

  /** The proxy is named again for `tab.request` and `route.fetch()`, which Playwright sends from Node, past the browser's switches. */
  newContext(userAgent: string): Promise<BrowserContext> {
    const proxy = { server: this.deadEnd, bypass: '<-loopback>' };
    return this.promptly(this.browser.newContext({ userAgent, proxy, serviceWorkers: 'block', acceptDownloads: false }));
  }

  /** Waits for a step that no page can hold up. If it takes too long, the browser itself has hung, and is killed. */
  async promptly<Result>(step: Promise<Result>): Promise<Result> {
    const result = await within(PATIENCE, step);
    if (result !== LATE) return result;
    this.kill();
    throw new DraglineError('the browser stopped answering');
  }

  async close(): Promise<void> {
    await this.promptly(this.browser.close()).catch(() => {});
    this.folder.remove();
  }

  private kill(): void {
    if (!this.alive || this.pid === undefined) return;
    this.killed = true;
    // Playwright makes the browser the leader of a process group, which Windows lacks and a wrapper script may undo.
    for (const target of [-this.pid, this.pid]) {
      try {
        process.kill(target, 'SIGKILL');
      } catch {}
    }
  }
}
