// Gradient-boosted decision trees: each tree adds a little to a line's log-odds of being content.

/** A leaf's value, or a question: a feature's number, the most that it may be for the first answer, and the two answers. */
export type Tree = number | [feature: number, limit: number, atMost: Tree, above: Tree];

export interface Forest {
  features: string[];
  trees: Tree[];
}

/** As it is kept in a file: each tree is a string of JSON, so that it takes one line. */
export type StoredForest = Record<keyof Forest, string[]>;

export function readForest({ features, trees }: StoredForest): Forest {
  return { features, trees: trees.map((tree) => JSON.parse(tree)) };
}

export const logistic = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));

export function leafOf(tree: Tree, columns: ArrayLike<number>[], row: number): number {
  let node = tree;
  while (typeof node !== 'number') node = columns[node[0]][row] <= node[1] ? node[2] : node[3];
  return node;
}

/** The probability for each row of the columns. */
export function predict({ features, trees }: Forest, columnsByName: Record<string, ArrayLike<number>>): number[] {
  const columns = features.map((name) => Float32Array.from(columnsByName[name]));
  const sums = new Float64Array(columns[0].length);
  for (const tree of trees) for (let row = 0; row < sums.length; row++) sums[row] += leafOf(tree, columns, row);
  return Array.from(sums, logistic);
}
