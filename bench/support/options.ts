export interface BenchOptions {
  /** A small run, which shows that the part works and measures little. */
  quick: boolean;
  /** The peers to run, by name; all of them if not given. */
  peers?: string[];
}

/** Where the public data sets are. */
export const CASES: string = process.env.CASES ?? '../shared/cases';
