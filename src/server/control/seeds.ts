// Seeds as they are typed into the dashboard or sent to the API.
import { messageOf, UsageError } from '../../base/errors.ts';
import { listedSeed } from '../../corpus/seed-file.ts';
import { parseSeed, type Seed, withoutCredentials } from '../../corpus/seed-list.ts';
import { isPrivateAddress } from '../../net/guard.ts';
import { Resolver } from '../../net/resolver.ts';
import { hostnameOf } from '../../store/rows.ts';
import { toLink } from '../../url/parse.ts';
import { urlsOnLine } from './typed-urls.ts';

export const MOST_URLS = 10_000;
const MOST_HOSTS_LOOKED_UP = 100;
const LOOKUP_TIMEOUT = 2000;
const ALLOW_IT = 'To crawl it from here, start the server as "dragline serve --allow-private".';

export const hostnameOfSeed = ({ url }: Seed): string => hostnameOf(toLink(url).origin);

/** `where` says which of several it is. */
function checked(text: string, read: (text: string) => Seed, where: string): Seed {
  try {
    const seed = read(text);
    if (seed.credentials) throw new UsageError('It has a password, which is never stored. Give it to "dragline crawl".');
    return seed;
  } catch (error) {
    throw new UsageError(where + messageOf(error).replace(/^It\b/, () => `"${withoutCredentials(text.trim()).slice(0, 200)}"`));
  }
}

function sentSeed(text: string): Seed {
  if (/\S\s+https?:\/\//i.test(text)) throw new UsageError('It holds more than one URL.');
  return parseSeed(text);
}

export function sentSeeds(urls: string[]): Seed[] {
  try {
    return urls.map((url, i) => checked(url, sentSeed, `URL ${i + 1}: `));
  } catch (error) {
    throw new UsageError(`${messageOf(error)} Nothing was added.`);
  }
}

/** Each URL in the text, once. */
export function typedSeeds(text: string): Seed[] {
  const lines = text.split(/\r?\n/);
  const urls = lines.flatMap((line, i) => urlsOnLine(line).map((url) => ({ url, line: i + 1 })));
  if (urls.length === 0) throw new UsageError('Type a URL, such as https://example.org/docs/.');
  if (urls.length > MOST_URLS) throw new UsageError(`Up to ${MOST_URLS} URLs can be given here. "dragline crawl --seeds FILE" takes more.`);
  const seeds = urls.map(({ url, line }) => checked(url, listedSeed, urls.length > 1 ? `Line ${line}: ` : ''));
  const keyOf = ({ url }: Seed): string => toLink(url).origin + toLink(url).key;
  return [...new Map(seeds.map((seed) => [keyOf(seed), seed])).values()];
}

/** This is only to tell the user at once. The crawl guards each address as it dials it, whatever is found here. */
export async function refusePrivate(seeds: Seed[], servers: string[], remedy = ALLOW_IT): Promise<void> {
  const resolver = new Resolver({ servers, timeout: LOOKUP_TIMEOUT });
  async function check(hostname: string): Promise<void> {
    const { addresses } = await resolver.resolve(hostname).catch(() => ({ addresses: [] }));
    if (addresses.length === 0 || !addresses.every(isPrivateAddress)) return;
    throw new UsageError(`${hostname} is on a private network. ${remedy}`);
  }
  try {
    await Promise.all([...new Set(seeds.map(hostnameOfSeed))].slice(0, MOST_HOSTS_LOOKED_UP).map(check));
  } finally {
    resolver.close();
  }
}
