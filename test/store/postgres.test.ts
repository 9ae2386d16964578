// PostgreSQL as people run it: behind TLS, behind a pooler, and with the URLs that they give to psql.
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { openArchive } from '../../src/archive/open.ts';
import { Membership } from '../../src/cluster/membership.ts';
import { openStore } from '../../src/store/open.ts';
import { Roster } from '../../src/store/postgres/roster.ts';
import { Store } from '../../src/store/store.ts';
import { pem } from '../net/support.ts';
import { crawlOf, eventually } from '../support/crawl.ts';
import { havePgbouncer, havePostgres, startPgbouncer, startPostgres } from '../support/postgres.ts';
import { scratch, scratchFile } from '../support/scratch.ts';
import { serveWeb, tree } from '../support/web.ts';

describe.skipIf(!havePostgres())('PostgreSQL', () => {
  let server: Awaited<ReturnType<typeof startPostgres>>;
  const urlOf = (user, query = '', database = 'postgres') => `postgres://${user}@127.0.0.1:${server.port}/${database}${query}`;

  beforeAll(async () => {
    server = await startPostgres({ settings: '-F' });
    const { uid, gid } = fs.statSync(server.data);
    const access = ['hostssl all secure all trust', 'hostnossl all plain all trust', 'host all postgres,limited all trust'];
    for (const [name, text] of Object.entries({ 'server.crt': pem('valid'), 'server.key': pem('key'), 'pg_hba.conf': access.join('\n') })) {
      fs.writeFileSync(path.join(server.data, name), text, { mode: 0o600 });
      fs.chownSync(path.join(server.data, name), uid, gid);
    }
    server.execute(
      ...['CREATE ROLE secure LOGIN SUPERUSER', 'CREATE ROLE plain LOGIN SUPERUSER', 'CREATE ROLE limited LOGIN'],
      ...['GRANT CREATE ON DATABASE postgres TO limited', 'REVOKE EXECUTE ON FUNCTION pg_current_wal_lsn FROM PUBLIC'],
      ...["CREATE DATABASE latin ENCODING LATIN1 LOCALE 'C' TEMPLATE template0", 'ALTER SYSTEM SET ssl = on'],
    );
    server.crash();
    server.start();
  });
  afterAll(() => server?.remove());

  async function open(db, name = undefined) {
    const store = await openStore({ dir: '', db, name }, { create: true, lease: 15_000 });
    onTestFinished(() => store.close());
    return store.database;
  }
  const isEncrypted = async (db) => (await (await open(db)).all('SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()'))[0].ssl;

  it('is reached over TLS where it allows that, and in the clear where it does not', async () => {
    const urls = [urlOf('secure'), urlOf('postgres'), urlOf('plain'), urlOf('postgres', '?sslmode=disable')];
    expect(await Promise.all(urls.map(isEncrypted))).toEqual([true, true, false, false]);
    await expect(open(urlOf('plain', '?sslmode=require'))).rejects.toThrow(/pg_hba/);
  });

  it('has its certificate verified when the URL asks for that', async () => {
    const verified = (root) => urlOf('secure', `?sslmode=verify-full&sslrootcert=${root}`);
    expect(await isEncrypted(verified(scratchFile('root.pem', pem('authority'))))).toBe(true);
    await expect(open(verified(scratchFile('root.pem', pem('self-signed'))))).rejects.toThrow(/TLS to PostgreSQL failed/);
    await expect(open(verified(`${scratch()}/none.pem`))).rejects.toThrow(/sslrootcert.*none\.pem/);
  });

  it("takes libpq's parameters, and names those that it cannot honour", async () => {
    const query = '?keepalives=1&keepalives_idle=30&keepalives_count=3&connect_timeout=10&gssencmode=disable&options=-c%20work_mem%3D9MB';
    expect(await (await open(urlOf('postgres', query))).all('SHOW work_mem')).toEqual([{ work_mem: '9MB' }]);
    await expect(open(urlOf('postgres', '?sslcrl=list.pem'))).rejects.toThrow(/does not support the parameter sslcrl/);
    await expect(open(urlOf('postgres', '?sslmode=requier'))).rejects.toThrow(/sslmode takes one of/);
  });

  it("ends a frozen node's connections, though all nodes have one application_name", async () => {
    const url = urlOf('postgres', `?application_name=${'crawler'.repeat(10)}`);
    const [first, second] = [await open(url, 'fenced'), await open(url, 'fenced')];
    const [frozen, other] = [new Roster(first, first.session, 300), new Roster(second, second.session, 300)];
    await frozen.join('frozen');
    await new Promise((locked) => frozen.change(() => new Promise(locked)).catch(() => {}));
    await eventually(() => other.join('newcomer').catch(() => false));
    const names = (await second.all('SELECT application_name AS name FROM pg_stat_activity')).map(({ name }) => name);
    expect(names).toContain(second.session);
    expect([second.session, second.session === first.session]).toEqual([expect.stringMatching(/^crawlercrawler/), false]);
  });

  it("fits its timeouts to the crawl's lease, also on a connection that replaces a lost one", async () => {
    const database = await open(urlOf('postgres'), 'again');
    // The store was opened for the default lease, as by a resume that has yet to read the crawl's own.
    const terms = { name: 'node', lease: 100_000, loggedInAt: 0 };
    await (await Membership.join(new Store(database, 'crawl'), await openArchive(scratch()), terms)).leave();
    const settings = "SELECT current_schema() AS schema, current_setting('idle_in_transaction_session_timeout') AS timeout";
    expect(await database.all(settings)).toEqual([{ schema: 'again', timeout: '1min' }]);
    await expect(database.all('SELECT pg_terminate_backend(pg_backend_pid())')).rejects.toThrow(/Cannot reach/);
    expect(await eventually(() => database.all(settings).catch(() => false))).toEqual([{ schema: 'again', timeout: '1min' }]);
  });

  it('is refused at the start in an encoding that lacks characters', async () => {
    await expect(open(urlOf('postgres', '', 'latin'))).rejects.toThrow(/encoding is LATIN1.*UTF8/);
  });

  it('gives and renews leases though it will not name its log, as Aurora does', async () => {
    const database = await open(urlOf('limited'), 'limited');
    await expect(database.all('SELECT pg_current_wal_lsn()')).rejects.toThrow(/permission denied/);
    const roster = new Roster(database, database.session, 15_000);
    expect(await roster.renew((await roster.join('node')).writer)).toMatchObject([{ name: 'node' }]);
  });

  describe.skipIf(!havePgbouncer())('behind PgBouncer', () => {
    async function pooler(settings) {
      const { url, stop } = await startPgbouncer(server.port, settings);
      onTestFinished(stop);
      return url;
    }

    it('keeps two crawls apart in session mode', async () => {
      const db = await pooler('pool_mode = session');
      const web = await serveWeb({ 'a.test': tree('a', 3), 'b.test': tree('b', 5) });
      const [a, b] = ['a', 'b'].map((name) => crawlOf(web, ['--db', db, '--name', name]));
      await a.crawl(web.url('a.test'));
      await b.crawl(web.url('b.test'));
      expect([(await a.status()).fetched, (await b.status()).fetched]).toEqual([3, 5]);
    });

    it('is refused in transaction mode', async () => {
      await expect(open(await pooler('pool_mode = transaction'))).rejects.toThrow(/transaction mode/);
    });
  });
});
