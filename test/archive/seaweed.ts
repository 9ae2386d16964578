// SeaweedFS on loopback, as a real S3 server.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { AwsClient } from 'aws4fetch';
import { unusedPorts } from '../support/ports.ts';

const KEYS = { accessKey: 'dragline', secretKey: 'only-for-tests' };
const SERVERS = ['master', 'volume', 'filer', 's3'];

export const weed = process.env.PATH.split(path.delimiter)
  .map((dir) => path.join(dir, 'weed'))
  .find((file) => fs.existsSync(file));

/** Resolves once the bucket `crawls` takes writes. */
export async function startSeaweed() {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'dragline-test-'));
  const config = path.join(dir, 's3.json');
  fs.writeFileSync(
    config,
    JSON.stringify({ identities: [{ name: 'test', credentials: [KEYS], actions: ['Admin', 'Read', 'Write', 'List'] }] }),
  );
  const ports = await unusedPorts(2 * SERVERS.length);
  const flags = [
    ...SERVERS.flatMap((name, i) => [`-${name}.port=${ports[2 * i]}`, `-${name}.port.grpc=${ports[2 * i + 1]}`]),
    ...['filer', 's3'].map((name) => `-${name}.localSocket=${path.join(dir, `${name}.sock`)}`),
    ...['-ip=127.0.0.1', '-ip.bind=127.0.0.1', '-master.telemetry=false', '-master.peers=none', '-master.volumeSizeLimitMB=64'],
    ...['-volume.minFreeSpace=0', '-s3', '-s3.port.iceberg=0', `-s3.config=${config}`, `-dir=${dir}`],
  ];
  const server = spawn(weed, ['server', ...flags], { cwd: dir, stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  server.stderr.on('data', (text) => (log = (log + text).slice(-3000)));
  const ended = once(server, 'exit');
  const endpoint = `http://127.0.0.1:${ports[6]}`;
  async function stop() {
    server.kill('SIGKILL');
    await ended;
    fs.rmSync(dir, { recursive: true, force: true });
    // It also makes one socket for each server, wherever it is told to keep the others.
    for (const [i, name] of SERVERS.entries()) fs.rmSync(`/tmp/seaweedfs-${name}-grpc-${ports[2 * i + 1]}.sock`, { force: true });
  }

  const client = new AwsClient({ accessKeyId: KEYS.accessKey, secretAccessKey: KEYS.secretKey, service: 's3', retries: 0 });
  const put = (key, body = undefined) => client.fetch(`${endpoint}/${key}`, { method: 'PUT', body }).catch(() => ({ status: 0 }));
  for (let tries = 0; ![200, 409].includes((await put('crawls')).status) || (await put('crawls/ready', 'yes')).status !== 200; tries++) {
    if (server.exitCode !== null || tries === 200) await stop().then(() => Promise.reject(new Error(`SeaweedFS did not start:\n${log}`)));
    await sleep(250);
  }
  return { stop, env: { AWS_ENDPOINT_URL: endpoint, AWS_ACCESS_KEY_ID: KEYS.accessKey, AWS_SECRET_ACCESS_KEY: KEYS.secretKey } };
}
