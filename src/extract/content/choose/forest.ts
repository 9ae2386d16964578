// Gradient-boosted decision trees: each tree adds a little to a line's log-odds of being content.

/** A leaf's value, or a question: a feature's number, the most that it may be for the first answer, and the two answers. */
export type Tree = number | [feature: number, limit: number, atMost: Tree, above: Tree];

/** As it is kept in a file: each tree is a string of JSON, so that it takes one line. */
export interface StoredForest {
  features: string[];
  trees: string[];
}

export const DEPTH = 5;
const LEAVES = 2 ** DEPTH;
/** Most lines are in menus. After each round of trees, a line this far from doubt is asked no more. */
const TREES_IN_ROUND = 25;
const SURE_LOG_ODDS = 4.5;

export const logistic = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));

/** Every tree is filled out to its full depth and laid out as a heap, so that following it takes no branch. */
export class Forest {
  private readonly size: number;
  private readonly features: Uint8Array;
  private readonly limits: Float32Array;
  private readonly leaves: Float32Array;

  constructor({ trees }: StoredForest) {
    this.size = trees.length;
    this.features = new Uint8Array(trees.length * LEAVES);
    this.limits = new Float32Array(trees.length * LEAVES);
    this.leaves = new Float32Array(trees.length * LEAVES);
    for (const [number, tree] of trees.entries()) this.plant(JSON.parse(tree), number * LEAVES, 1);
  }

  /** The chance that a line with these features is content. */
  predict(values: Float32Array): number {
    const { features, limits, leaves } = this;
    let sum = 0;
    for (let tree = 0; tree < this.size; tree++) {
      const base = tree * LEAVES;
      let at = 1;
      for (let level = 0; level < DEPTH; level++) at = 2 * at + +(values[features[base + at]] > limits[base + at]);
      sum += leaves[base + at - LEAVES];
      if (tree % TREES_IN_ROUND === TREES_IN_ROUND - 1 && Math.abs(sum) > SURE_LOG_ODDS) break;
    }
    return logistic(sum);
  }

  private plant(tree: Tree, base: number, at: number): void {
    if (at >= LEAVES) {
      this.leaves[base + at - LEAVES] = Number(tree);
      return;
    }
    const [feature, limit, atMost, above] = typeof tree === 'number' ? [0, 0, tree, tree] : tree;
    this.features[base + at] = feature;
    this.limits[base + at] = limit;
    this.plant(atMost, base, 2 * at);
    this.plant(above, base, 2 * at + 1);
  }
}
