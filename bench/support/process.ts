// Runs a crawler and measures it from outside. This needs Linux: GNU time, taskset and /proc.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { builtFile } from '../../src/base/built.ts';

export interface Cost {
  seconds: number;
  cpuSeconds: number;
  peakMiB: number;
}

export interface Usage extends Cost {
  residentMiB: number;
  openFiles: number;
}

export interface Running {
  child: ChildProcess;
  /** Resolves to the standard output, and rejects on an unexpected exit code. */
  ended: Promise<string>;
}

const TICKS_A_SECOND = 100;

export const dragline = (...args: (string | number)[]): string[] => [process.execPath, builtFile('dragline.js'), ...args.map(String)];

export async function inScratch<Result>(work: (dir: string) => Promise<Result>): Promise<Result> {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'dragline-bench-'));
  try {
    return await work(dir);
  } finally {
    fs.rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
  }
}

export async function waitUntil(holds: () => boolean, what: string, seconds = 30): Promise<void> {
  for (const deadline = Date.now() + seconds * 1000; !holds(); await sleep(10)) {
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${what}`);
  }
}

/** Proxy settings are left out of the environment, so that every request goes straight to loopback. */
export function launch([program, ...args]: string[], cwd: string, exitCodes = [0]): Running {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/_proxy$/i.test(name)));
  const child = spawn(program, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  let errors = '';
  child.stdout.on('data', (text) => {
    output += text;
  });
  child.stderr.on('data', (text) => {
    errors = (errors + text).slice(-1000);
  });
  const ended = once(child, 'close').then(([code, signal]) => {
    if (!child.killed && !exitCodes.includes(code))
      throw new Error(`${[program, ...args].join(' ')} ended with ${code ?? signal}:\n${errors}`);
    return output;
  });
  return { child, ended };
}

/** The whole cost of a command, start-up and any child processes included. */
export async function measure(command: string[], cwd: string, exitCodes = [0]): Promise<Cost> {
  const report = path.join(cwd, 'time.txt');
  await launch(['/usr/bin/time', '-o', report, '-f', '%e %U %S %M', ...command], cwd, exitCodes).ended;
  const [seconds, user, system, peakKiB] = fs.readFileSync(report, 'utf8').trim().split(/\s/).slice(-4).map(Number);
  return { seconds, cpuSeconds: user + system, peakMiB: peakKiB / 1024 };
}

/** What a process has used so far, or null once it has ended. `seconds` is this process's clock. */
export function usageOf({ child: { pid } }: Running): Usage | null {
  try {
    const status = fs.readFileSync(`/proc/${pid}/status`, 'utf8');
    const mebibytes = (field: string): number => Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1]) / 1024;
    const [user, system] = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13).map(Number);
    const usage = {
      seconds: performance.now() / 1000,
      cpuSeconds: (user + system) / TICKS_A_SECOND,
      peakMiB: mebibytes('VmHWM'),
      residentMiB: mebibytes('VmRSS'),
      openFiles: fs.readdirSync(`/proc/${pid}/fd`).length,
    };
    return Number.isNaN(usage.peakMiB) ? null : usage;
  } catch {
    return null;
  }
}

/** Runs a command to its end, and samples its usage on the way, with a count of its `progress`. */
export async function watch(command: string[], cwd: string, progress: () => number): Promise<(Usage & { progress: number })[]> {
  const running = launch(command, cwd);
  const samples: (Usage & { progress: number })[] = [];
  const timer = setInterval(() => {
    const usage = usageOf(running);
    if (usage) samples.push({ ...usage, progress: progress() });
  }, 250);
  await running.ended.finally(() => clearInterval(timer));
  return samples;
}

/** The cores that this process may use, by number: in a container they need not start at 0. */
export function allowedCores(): number[] {
  const list = /Cpus_allowed_list:\s*(\S+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'))?.[1] ?? '0';
  return list.split(',').flatMap((range) => {
    const [first, last = first] = range.split('-').map(Number);
    return Array.from({ length: last - first + 1 }, (_, i) => first + i);
  });
}
