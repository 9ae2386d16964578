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
const TREES_IN_ROUND = 10;
const SURE_LOG_ODDS = 3.5;

export const logistic = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));

/** Features are whole numbers of this many parts of one, so that a comparison is a subtraction and needs no branch. */
export const FEATURE_SCALE = 1024;

/** Every tree is filled out to its full depth and laid out as a heap: node 1 is the root, and node n has the children 2n and 2n + 1. */
export class Forest {
  private readonly size: number;
  /** For each node, its feature and its limit. */
  private readonly questions: Int32Array;
  private readonly leaves: Float32Array;

  constructor({ trees }: StoredForest) {
    // The last round is filled with trees that add nothing.
    this.size = Math.ceil(trees.length / TREES_IN_ROUND) * TREES_IN_ROUND;
    this.questions = new Int32Array(2 * this.size * LEAVES);
    this.leaves = new Float32Array(this.size * LEAVES);
    for (const [number, tree] of trees.entries()) this.plant(JSON.parse(tree), number * LEAVES, 1);
  }

  /** The chance that a line with these features is content. */
  predict(values: Int32Array): number {
    const { questions, leaves } = this;
    let sum = 0;
    for (let round = 0; round < this.size && Math.abs(sum) < SURE_LOG_ODDS; round += TREES_IN_ROUND) {
      const limit = (round + TREES_IN_ROUND) * LEAVES;
      // Each step waits for the memory that the last one chose, so two trees are walked side by side.
      for (let base = round * LEAVES; base < limit; base += 2 * LEAVES) {
        let node = 1;
        let other = 1;
        for (let level = 0; level < DEPTH; level++) {
          const at = (base + node) << 1;
          const otherAt = (base + LEAVES + other) << 1;
          node = (node << 1) | ((questions[at + 1] - values[questions[at]]) >>> 31);
          other = (other << 1) | ((questions[otherAt + 1] - values[questions[otherAt]]) >>> 31);
        }
        sum += leaves[base + node - LEAVES];
        sum += leaves[base + other];
      }
    }
    return logistic(sum);
  }

  private plant(tree: Tree, base: number, node: number): void {
    if (node >= LEAVES) {
      this.leaves[base + node - LEAVES] = Number(tree);
      return;
    }
    const isLeaf = typeof tree === 'number';
    this.questions[2 * (base + node)] = isLeaf ? 0 : tree[0];
    this.questions[2 * (base + node) + 1] = isLeaf ? 0 : tree[1];
    this.plant(isLeaf ? tree : tree[2], base, 2 * node);
    this.plant(isLeaf ? tree : tree[3], base, 2 * node + 1);
  }
}
