import type { StoredForest } from '../../src/extract/content/choose/forest.ts';
import { type Example, fitTrees } from './boost.ts';
import { direction, featureNames } from './examples.ts';

/** The same examples always give the same model. */
export function trainModel(examples: Example[]): StoredForest {
  const features = featureNames();
  return { features, trees: fitTrees(examples, features.map(direction)).map((tree) => JSON.stringify(tree)) };
}
