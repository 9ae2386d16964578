const LONGEST = 2048;
const DEEPEST = 32;
/** Real paths repeat a name (`/org/junit/junit/junit`), but not this often. */
const MOST_IN_A_ROW = 3;
const MOST_IN_ALL = 5;

/** Most URLs are too shallow and too plain to break any rule. */
const WORTH_A_LOOK = /^(?:\/[^/]*){4}\/|&.*&.*&|%252525/;
/** Numbers, and single hex digits, repeat in map tiles and in folders named after a hash. */
const MAY_REPEAT = /^(?:\d+|[a-f])$/;

function repeated(parts: string[], most: number): string | undefined {
  const counts = new Map<string, number>();
  return parts.find((part) => {
    const count = (counts.get(part) ?? 0) + 1;
    counts.set(part, count);
    return count > most;
  });
}

/** A run of segments that follows itself too often, as a relative link that is resolved again and again makes. */
function cycle(segments: string[]): string | undefined {
  for (let period = 1; period * (MOST_IN_A_ROW + 1) <= segments.length; period++) {
    for (let i = period, matched = 0; i < segments.length; i++) {
      matched = segments[i] === segments[i - period] ? matched + 1 : 0;
      if (matched < period * MOST_IN_A_ROW) continue;
      const run = segments.slice(i - period + 1, i + 1);
      if (!run.every((segment) => MAY_REPEAT.test(segment))) return run.join('/');
    }
  }
  return undefined;
}

function repeatedSegment(segments: string[]): string | undefined {
  const repeats = segments.filter((segment, i) => segments.indexOf(segment) < i).length;
  if (repeats < MOST_IN_A_ROW) return undefined;
  const names = segments.filter((segment) => !MAY_REPEAT.test(segment));
  return cycle(segments) ?? repeated(names, MOST_IN_ALL);
}

/** Why no real page would have this path and query, or null. A key's tail is hashed, so the URL's `length` is given apart. */
export function shapeRefusal(key: string, length = key.length): string | null {
  if (length > LONGEST) return `the URL is longer than ${LONGEST} characters`;
  if (!WORTH_A_LOOK.test(key)) return null;
  if (key.includes('%25252525')) return 'the URL has been escaped again and again';
  const [path] = key.split('?', 1);
  const segments = path.split('/').slice(1);
  if (segments.length > DEEPEST) return `the path is more than ${DEEPEST} folders deep`;
  const segment = repeatedSegment(segments);
  if (segment !== undefined) return `the path keeps repeating "${segment}/"`;
  if (path === key) return null;
  const parameter = repeated(key.slice(path.length + 1).split('&'), MOST_IN_ALL);
  return parameter === undefined ? null : `the query keeps repeating "${parameter}"`;
}
