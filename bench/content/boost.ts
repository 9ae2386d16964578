// Fits gradient-boosted trees with logistic loss, by histograms. The libraries that do this need Python or a compiler.
import { mix } from '../../src/base/hash.ts';
import { DEPTH, logistic, type Tree } from '../../src/extract/content/choose/forest.ts';

export interface Example {
  values: Int32Array;
  /** From 0 to 1. */
  label: number;
  weight: number;
}

const SETTINGS = { trees: 250, rate: 0.08, featureShare: 0.1, rowsPerTree: 10_000, leastWeight: 2, shrinkage: 8 };
const BINS = 32;
const ROWS_FOR_LIMITS = 10_000;

/** Limits that cut a feature's values into bins of about equal numbers of rows. */
function limitsOf(examples: Example[], feature: number): number[] {
  const step = Math.ceil(examples.length / ROWS_FOR_LIMITS);
  const sorted = Int32Array.from({ length: Math.floor(examples.length / step) }, (_, i) => examples[i * step].values[feature]).sort();
  const varied = sorted.subarray(sorted.lastIndexOf(sorted[0]));
  const limits = Array.from({ length: BINS - 1 }, (_, i) => varied[Math.floor((i * varied.length) / (BINS - 1))]);
  return [...new Set(limits)];
}

function binsOf(examples: Example[], feature: number, limits: number[]): Uint8Array {
  const bins = new Uint8Array(examples.length);
  for (let row = 0; row < examples.length; row++) {
    const value = examples[row].values[feature];
    let bin = 0;
    while (bin < limits.length && value > limits[bin]) bin++;
    bins[row] = bin;
  }
  return bins;
}

/** `directions` has 1 for a feature that can only speak for a row, -1 for one that can only speak against it, and otherwise 0. */
export function fitTrees(examples: Example[], directions: number[]): Tree[] {
  const { rate, featureShare, rowsPerTree, leastWeight, shrinkage } = SETTINGS;
  let draws = 0;
  const random = (): number => mix(++draws) / 2 ** 32;
  const limits = directions.map((_, feature) => limitsOf(examples, feature));
  const bins = limits.map((ofFeature, feature) => binsOf(examples, feature, ofFeature));
  const [logOdds, chances, needs, gradients, hessians] = Array.from({ length: 5 }, () => new Float64Array(examples.length));
  const worth = (gradient: number, hessian: number): number => gradient ** 2 / (hessian + shrinkage);
  const sums = new Float64Array(2 * BINS);

  function bestSplit(rows: number[], gradient: number, hessian: number): { feature: number; bin: number } {
    let best = { gain: worth(gradient, hessian) + 1e-3, feature: -1, bin: 0 };
    for (let feature = 0; feature < directions.length; feature++) {
      if (random() > featureShare) continue;
      const binOf = bins[feature];
      sums.fill(0);
      for (const row of rows) {
        sums[2 * binOf[row]] += gradients[row];
        sums[2 * binOf[row] + 1] += hessians[row];
      }
      for (let bin = 0, leftGradient = 0, leftHessian = 0; bin < limits[feature].length; bin++) {
        leftGradient += sums[2 * bin];
        leftHessian += sums[2 * bin + 1];
        const gain = worth(leftGradient, leftHessian) + worth(gradient - leftGradient, hessian - leftHessian);
        if (gain <= best.gain || Math.min(leftHessian, hessian - leftHessian) < leastWeight) continue;
        if (directions[feature] * (gradient / hessian - leftGradient / leftHessian) >= 0) best = { gain, feature, bin };
      }
    }
    return best;
  }

  /** Grows a tree on the sampled rows, and adds what it says to the log-odds of all that reach it. */
  function grow(sampled: number[], all: Int32Array, levels: number): Tree {
    let [gradient, hessian] = [0, 0];
    for (const row of sampled) {
      gradient += gradients[row];
      hessian += hessians[row];
    }
    const { feature, bin } = levels > 0 ? bestSplit(sampled, gradient, hessian) : { feature: -1, bin: 0 };
    if (feature < 0) {
      const leaf = Number(((rate * gradient) / (hessian + shrinkage)).toFixed(3));
      for (let i = 0; i < all.length; i++) logOdds[all[i]] += leaf;
      return leaf;
    }
    const binOf = bins[feature];
    let cut = 0;
    for (let i = 0; i < all.length; i++) {
      const row = all[i];
      if (binOf[row] > bin) continue;
      all[i] = all[cut];
      all[cut++] = row;
    }
    const atMost = grow(
      sampled.filter((row) => binOf[row] <= bin),
      all.subarray(0, cut),
      levels - 1,
    );
    return [
      feature,
      limits[feature][bin],
      atMost,
      grow(
        sampled.filter((row) => binOf[row] > bin),
        all.subarray(cut),
        levels - 1,
      ),
    ];
  }

  /** A row is the likelier to be taken, the more it weighs and the worse it is predicted so far. */
  function sample(): number[] {
    let total = 0;
    for (let row = 0; row < examples.length; row++) {
      const chance = logistic(logOdds[row]);
      chances[row] = chance;
      needs[row] = examples[row].weight * (Math.abs(examples[row].label - chance) + chance * (1 - chance));
      total += needs[row];
    }
    const rows: number[] = [];
    for (let row = 0; row < examples.length; row++) {
      const share = Math.min(1, (needs[row] * rowsPerTree) / total);
      if (random() >= share) continue;
      const { weight, label } = examples[row];
      gradients[row] = (weight / share) * (label - chances[row]);
      hessians[row] = (weight / share) * chances[row] * (1 - chances[row]);
      rows.push(row);
    }
    return rows;
  }

  const everyRow = Int32Array.from(examples.keys());
  return Array.from({ length: SETTINGS.trees }, () => grow(sample(), everyRow.slice(), DEPTH));
}
