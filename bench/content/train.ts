// Trains the model of main content and writes it into src/. Run `npx tsx bench/content/train.ts` after any change to the features.
// With --hold-out it leaves out a third of the sites, on which `npm run bench -- content` then gives a fair score.
import fs from 'node:fs';
import type { StoredForest } from '../../src/extract/content/forest.ts';
import { fitForest } from './boost.ts';
import { examplesFrom, lessonsFrom, manualLessons } from './examples.ts';
import { loadSet, SETS } from './sets.ts';

const holdsOut = process.argv.includes('--hold-out');
const lessons = SETS.flatMap((set) => loadSet(set).flatMap((page) => (holdsOut && page.heldOut ? [] : lessonsFrom(set, page))));
const { features, trees } = fitForest(examplesFrom([...lessons, ...manualLessons()]));
const stored: StoredForest = { features, trees: trees.map((tree) => JSON.stringify(tree)) };
fs.writeFileSync(new URL('../../src/extract/content/model.json', import.meta.url), `${JSON.stringify(stored, null, 2)}\n`);
console.log(`${trees.length} trees over ${features.length} features`);
