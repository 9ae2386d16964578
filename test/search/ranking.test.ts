import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { IndexDatabase } from '../../src/corpus/indexes/database.ts';
import { DEEPEST_RESULT, rankMatches } from '../../src/search/ranking.ts';
import { SCHEMA } from '../../src/search/schema.ts';
import { scratch } from '../support/scratch.ts';

it('still finds the page with the title, and the best-ranked page, for a word that is too common to score everywhere', async () => {
  const database = await IndexDatabase.open(path.join(scratch(), 'search.db'), 'test', SCHEMA);
  onTestFinished(() => database.close());
  const [titled, ranked, size] = [8000, 9000, 12_000];
  database.run(
    `WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ${size})
     INSERT INTO pages SELECT n, n, n, n, iif(n = ${titled}, 'moth', 'other'), n, iif(n = ${ranked}, 50, n > 10000) FROM numbers`,
  );
  database.run("INSERT INTO words (rowid, title, anchors, body) SELECT id, title, '', iif(id > 10000, 'wasp', 'moth') FROM pages");
  const matches = rankMatches(database, { phrases: [['moth']], lenient: false });
  expect(matches.slice(0, 2).map((match) => match.id)).toEqual([titled, ranked]);
  expect(matches).toHaveLength(DEEPEST_RESULT);
});
