// PostgreSQL servers of the tests' own, on loopback.
import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { unusedPorts } from './ports.ts';

const debian = fs.existsSync('/usr/lib/postgresql') ? fs.readdirSync('/usr/lib/postgresql').map((v) => `/usr/lib/postgresql/${v}/bin`) : [];
const binaries = [...debian, ...(process.env.PATH ?? '').split(path.delimiter)].find((dir) => fs.existsSync(path.join(dir, 'initdb')));

/** False where the server is not installed. In CI that is a failure. */
export function havePostgres() {
  if (!binaries && process.env.CI) throw new Error('PostgreSQL is not installed, and CI skips nothing.');
  if (!binaries) console.warn('The tests on PostgreSQL are skipped: its server (initdb) is not installed.');
  return binaries !== undefined;
}

function run(program: string, ...args: string[]): void {
  // The server will not run as root.
  const command = [...(process.getuid?.() === 0 ? ['runuser', '-u', 'postgres', '--'] : []), path.join(binaries ?? '', program), ...args];
  execFileSync(command[0], command.slice(1), { cwd: os.tmpdir(), stdio: 'pipe' });
}

const pgbouncer = ['/usr/sbin', ...(process.env.PATH ?? '').split(path.delimiter)]
  .map((dir) => path.join(dir, 'pgbouncer'))
  .find((file) => fs.existsSync(file));

export function havePgbouncer() {
  if (!pgbouncer && process.env.CI) throw new Error('PgBouncer is not installed, and CI skips nothing.');
  return pgbouncer !== undefined;
}

/** PgBouncer in front of a server's database `postgres`. The caller must `stop` it. */
export async function startPgbouncer(serverPort: number, settings: string) {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'dragline-pgbouncer-'));
  fs.chmodSync(home, 0o755);
  const [port] = await unusedPorts(1);
  const config = path.join(home, 'pgbouncer.ini');
  const database = `[databases]\npostgres = host=127.0.0.1 port=${serverPort} user=postgres`;
  fs.writeFileSync(
    config,
    `${database}\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = ${port}\nunix_socket_dir =\nauth_type = any\n${settings}\n`,
  );
  const child = spawn(pgbouncer ?? '', [...(process.getuid?.() === 0 ? ['-u', 'postgres'] : []), config], {
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  await new Promise((resolve, reject) => {
    let log = '';
    child.stderr.on('data', (text) => {
      log += text;
      if (log.includes('process up')) resolve(null);
    });
    child.on('exit', () => reject(new Error(`PgBouncer did not start:\n${log}`)));
  });
  return {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    stop() {
      child.kill('SIGKILL');
      fs.rmSync(home, { recursive: true, force: true });
    },
  };
}

/** A new server, or with `primary`, a streaming standby of that one. The caller must `remove` it. */
export async function startPostgres({ primary = undefined as { port: number } | undefined, settings = '' } = {}) {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'dragline-postgres-'));
  fs.chmodSync(home, 0o777);
  const data = path.join(home, 'data');
  const [port] = await unusedPorts(1);
  if (primary) run('pg_basebackup', '-D', data, '-h', '127.0.0.1', '-p', String(primary.port), '-U', 'postgres', '-R', '-c', 'fast', '-N');
  else run('initdb', '-D', data, '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-sync');
  const control = (...args: string[]): void => run('pg_ctl', '-w', '-D', data, ...args);
  const server = {
    port,
    data,
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    start: () => control('start', '-l', path.join(home, 'log'), '-o', `-p ${port} -k ${home} -h 127.0.0.1 ${settings}`),
    crash: () => control('stop', '-m', 'immediate'),
    promote: () => control('promote'),
    execute: (...statements: string[]) => run('psql', server.url, ...statements.flatMap((statement) => ['-c', statement])),
    remove() {
      if (fs.existsSync(path.join(data, 'postmaster.pid'))) server.crash();
      fs.rmSync(home, { recursive: true, force: true });
    },
  };
  server.start();
  return server;
}
