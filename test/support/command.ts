import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished } from 'vitest';
import { builtFile } from '../../src/base/built.ts';

/** Starts the built command. It is killed when the test ends. */
export function launch(args, { input = '', env = {}, cwd = undefined } = {}) {
  const child = spawn(process.execPath, [builtFile('dragline.js'), ...args.map(String)], { cwd, env: { ...process.env, ...env } });
  child.stdin.on('error', () => {}).end(input);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await ended;
  });
  return { child, output, ended };
}

/** Runs the command, which must succeed. */
export async function dragline(...args) {
  const result = await launch(args).ended;
  expect(result.code, result.stderr).toBe(0);
  return result;
}

/** Runs the command and parses its JSON Lines. */
export async function draglineRows(...args) {
  const { stdout } = await dragline(...args);
  return stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}
