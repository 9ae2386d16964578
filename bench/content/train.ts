// Trains the model that ships, on all the pages. Run `npx tsx bench/content/train.ts` after any change to the features.
import fs from 'node:fs';
import { examplesFrom, manualExamples } from './examples.ts';
import { trainModel } from './model.ts';
import { loadSet, SETS } from './sets.ts';

const model = trainModel([...SETS.flatMap(loadSet).flatMap(examplesFrom), ...manualExamples()]);
fs.writeFileSync(new URL('../../src/extract/content/choose/model.json', import.meta.url), `${JSON.stringify(model, null, 2)}\n`);
console.log(`${model.trees.length} trees over ${model.features.length} features`);
