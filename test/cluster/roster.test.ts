import { describe, expect, it, onTestFinished } from 'vitest';
import { StoreUnavailable } from '../../src/store/database.ts';
import { openStore } from '../../src/store/open.ts';
import { Roster } from '../../src/store/postgres/roster.ts';
import { eventually } from '../support/crawl.ts';
import { havePostgres } from '../support/postgres.ts';
import { sharedDatabase } from './support.ts';

describe.skipIf(!havePostgres())('the roster', () => {
  const shared = sharedDatabase();

  async function rosterWith(lease) {
    const { database } = await openStore({ dir: '', db: shared.url() }, { create: true });
    onTestFinished(() => database.close());
    return new Roster(database, database.session, lease);
  }

  it('makes nobody wait long for a node that froze while changing it, and lets a newcomer end that node', async () => {
    const [frozen, other] = [await rosterWith(1000), await rosterWith(300)];
    await frozen.join('frozen');
    await new Promise((locked) => frozen.change(() => new Promise(locked)).catch(() => {}));
    await expect(other.retarget((targets) => targets)).rejects.toThrow(StoreUnavailable);
    await eventually(() => other.join('newcomer').catch(() => false));
    await other.fenceExpired();
    expect((await other.nodes())[0]).toMatchObject({ name: 'frozen', left: null });
  });
});
