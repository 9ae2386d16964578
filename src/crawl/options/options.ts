/** `250ms`, `2s`, `5m`, `6h`, `30d`, or a number of seconds. */
export type Duration = string | number;
type Many = string | string[];
/** Takes back a saved option. */
type Unset = 'none' | false | null;

/** The flags of `dragline crawl` that steer the loop, in camel case. docs/crawl.md describes each. */
export interface LoopOptions {
  scope?: 'prefix' | 'host' | 'domain' | 'any' | Unset;
  include?: Many | Unset;
  exclude?: Many | Unset;
  maxPages?: number | string | Unset;
  maxPagesPerSeed?: number | string | Unset;
  lookFor?: Many | Unset;
  maxDepth?: number | string | Unset;
  maxTime?: Duration | Unset;
  delay?: Duration | Unset;
  ipDelay?: Duration | Unset;
  loopbackDelay?: boolean;
  connections?: number | string | Unset;
  concurrency?: number | string | Unset;
  maxWait?: Duration | Unset;
  timeout?: Duration | Unset;
  retries?: number | string | Unset;
  maxSize?: number | string | Unset;
  assets?: boolean;
  checkLinks?: boolean;
  ignoreNofollow?: boolean;
  followLinks?: boolean;
  sitemaps?: boolean;
  userAgent?: string | Unset;
  header?: Many | Unset;
  cookies?: string | Unset;
  login?: string | Unset;
  form?: Many | Unset;
  proxy?: string | Unset;
  ca?: string | Unset;
  insecure?: boolean;
  ignoreRobots?: boolean;
  dns?: Many | Unset;
  allowPrivate?: boolean;
  priority?: Many | Unset;
  trapDetection?: boolean;
  refresh?: boolean;
  retryFailed?: boolean;
  continuous?: boolean;
  minRevisit?: Duration | Unset;
  maxRevisit?: Duration | Unset;
  render?: 'never' | 'auto' | 'always' | Unset;
  click?: Many | Unset;
  waitFor?: string | Unset;
  scroll?: boolean;
  threads?: number | string | Unset;
  compress?: 'gzip' | 'none';
  node?: string | Unset;
  lease?: Duration | Unset;
}
