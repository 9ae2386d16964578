// Fits gradient-boosted trees with logistic loss, by histograms. The libraries that do this need Python or a compiler.
import { mix } from '../../src/base/hash.ts';
import { type Forest, leafOf, logistic, type Tree } from '../../src/extract/content/forest.ts';

export interface Examples {
  columns: Record<string, Float32Array>;
  /** From 0 to 1. */
  labels: number[];
  weights: number[];
  /** 1 for a feature that can only speak for a row, -1 for one that can only speak against it, otherwise 0. */
  direction(feature: string): number;
}

const SETTINGS = { trees: 250, depth: 5, rate: 0.08, featureShare: 0.15, rowsPerTree: 8000, leastWeight: 1, shrinkage: 4 };
const BINS = 32;

/** Limits that cut a column into bins of about equal numbers of rows, rounded so that the model's file stays short. */
function limitsOf(column: Float32Array): number[] {
  const sorted = column.slice().sort();
  const varied = sorted.subarray(sorted.lastIndexOf(sorted[0]));
  const limits = Array.from({ length: BINS - 1 }, (_, i) => varied[Math.floor((i * varied.length) / (BINS - 1))]);
  return [...new Set(limits.map((limit) => Number(limit.toPrecision(3))))];
}

export function fitForest({ columns: named, labels, weights, direction }: Examples): Forest {
  const { depth, rate, featureShare, rowsPerTree, leastWeight, shrinkage } = SETTINGS;
  let draws = 0;
  const random = (): number => mix(++draws) / 2 ** 32;
  const columns = Object.values(named);
  const directions = Object.keys(named).map(direction);
  const limits = columns.map(limitsOf);
  const bins = columns.map((column, feature) => {
    const bin = (value: number): number => (limits[feature].findIndex((limit) => value <= limit) + BINS) % BINS;
    return new Uint8Array(column.map(bin));
  });
  const [logOdds, gradients, hessians] = [0, 1, 2].map(() => new Float64Array(labels.length));
  const worth = (gradient: number, hessian: number): number => gradient ** 2 / (hessian + shrinkage);

  function grow(rows: number[], levels: number): Tree {
    let [gradient, hessian] = [0, 0];
    for (const row of rows) [gradient, hessian] = [gradient + gradients[row], hessian + hessians[row]];
    let best = { gain: worth(gradient, hessian) + 1e-3, feature: -1, bin: 0 };
    for (let feature = 0; levels > 0 && feature < columns.length; feature++) {
      if (random() > featureShare) continue;
      const [sums, binOf] = [new Float64Array(2 * BINS), bins[feature]];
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
    if (best.feature < 0) return Number(((rate * gradient) / (hessian + shrinkage)).toFixed(3));
    const side = (atMost: boolean): Tree =>
      grow(
        rows.filter((row) => bins[best.feature][row] <= best.bin === atMost),
        levels - 1,
      );
    return [best.feature, limits[best.feature][best.bin], side(true), side(false)];
  }

  // Each tree sees a sample in which a row is the likelier, the more it weighs and the worse it is predicted so far.
  const trees = Array.from({ length: SETTINGS.trees }, () => {
    const predicted = logOdds.map(logistic);
    const needs = predicted.map((p, row) => weights[row] * (Math.abs(labels[row] - p) + p * (1 - p)));
    const scale = rowsPerTree / needs.reduce((sum, need) => sum + need, 0);
    const rows: number[] = [];
    for (let row = 0; row < labels.length; row++) {
      const chance = Math.min(1, needs[row] * scale);
      if (random() >= chance) continue;
      gradients[row] = (weights[row] / chance) * (labels[row] - predicted[row]);
      hessians[row] = (weights[row] / chance) * predicted[row] * (1 - predicted[row]);
      rows.push(row);
    }
    const tree = grow(rows, depth);
    for (let row = 0; row < labels.length; row++) logOdds[row] += leafOf(tree, columns, row);
    return tree;
  });
  return { features: Object.keys(named), trees };
}
