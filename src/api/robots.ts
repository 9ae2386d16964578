import { DraglineError, UsageError } from '../base/errors.ts';
import { readInput } from '../corpus/text-file.ts';
import { isRetryableStatus } from '../net/status.ts';
import { parseRobots, Robots } from '../scan/robots.ts';
import { fetchSources } from './fetch-sources.ts';

export interface RobotsAnswer {
  url: string;
  allowed: boolean;
  rule: string | null;
}

/** What robots.txt says about each URL: the file given, or else the one that each host serves now. */
export async function askRobots(
  urls: string[],
  { file, agent, dns }: { file?: string; agent: string; dns?: string[] },
): Promise<RobotsAnswer[]> {
  const judge = (body: Uint8Array): Robots => new Robots(parseRobots(body, agent));
  if (file !== undefined) {
    const robots = judge(await readInput(file));
    return urls.map((url) => ({ url, ...robots.check(url) }));
  }
  const placeOf = (url: string): string => {
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
      throw new UsageError(`"${url}" is not a URL that starts with http:// or https://.`);
    return new URL('/robots.txt', url).href;
  };
  const verdicts = new Map<string, (url: string) => Omit<RobotsAnswer, 'url'>>();
  for await (const fetched of fetchSources([...new Set(urls.map(placeOf))], { dns, userAgent: agent, ignoreRobots: true, retries: 0 })) {
    if ('error' in fetched && fetched.status === null) throw new DraglineError(fetched.error.message);
    const status = 'error' in fetched ? Number(fetched.status) : 200;
    const robots = judge('error' in fetched ? Buffer.alloc(0) : fetched.body);
    const unreachable = { allowed: false, rule: `robots.txt answers ${status}, which forbids all` };
    verdicts.set(fetched.source, (url) => (isRetryableStatus(status) ? unreachable : robots.check(url)));
  }
  return urls.flatMap((url) => {
    const verdict = verdicts.get(placeOf(url));
    return verdict ? [{ url, ...verdict(url) }] : [];
  });
}
