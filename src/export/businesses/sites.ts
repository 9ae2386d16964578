// Which site each seed stands for, and how much each page says of that site's business.
import type { Inputs } from '../../corpus/inputs.ts';
import { type Landing, landingsOf } from '../../corpus/landings.ts';
import { parseSeed } from '../../corpus/seed-list.ts';
import { STATED } from '../../extract/business/candidate.ts';
import type { StoredPage, StoreReader } from '../../store/reader.ts';
import { toLink } from '../../url/parse.ts';
import { siteOf } from '../../url/scope.ts';

const INDEX_PAGE = /\/(?:index|default)\.\w+$/i;

export interface Site {
  /** The same for all spellings of a site. */
  id: string;
  /** The seed names one page of its host, such as that of a branch. */
  isDeep: boolean;
  /** In a word, why its first page could not be read. */
  error: string | null;
}

const plain = (address: string): string => address.replace(INDEX_PAGE, '/');
const hostOf = (id: string): string => id.slice(0, id.indexOf('/'));

function addressOf(url: string): string {
  const { origin, key } = toLink(url);
  return plain(siteOf(origin) + key);
}

function errorOf({ status }: Landing): string | null {
  if (status?.state !== 'fetched') return status?.reason ?? 'queued';
  return Number(status.page?.status) >= 300 ? 'http' : null;
}

export class Sites {
  private readonly bySeed = new Map<string, Site>();
  /** By host, its one site, or null if it has several. */
  private readonly byHost = new Map<string, string | null>();

  private constructor(private readonly inputs: Inputs) {}

  static async open(store: StoreReader, inputs: Inputs): Promise<Sites> {
    const sites = new Sites(inputs);
    for await (const rows of inputs.rows()) {
      const seeds = rows.flatMap(({ seed }) => seed ?? []);
      for (const [seed, landing] of await landingsOf(store, seeds)) sites.add(seed, landing);
    }
    return sites;
  }

  private add(seed: string, landing: Landing): void {
    const id = plain(landing.site);
    const isDeep = plain(toLink(parseSeed(seed).url).key) !== '/';
    this.bySeed.set(seed, { id, isDeep, error: errorOf(landing) });
    const known = this.byHost.get(hostOf(id));
    this.byHost.set(hostOf(id), known === undefined || known === id ? id : null);
  }

  ofSeed(seed: string | null): Site | undefined {
    return seed === null ? undefined : this.bySeed.get(seed);
  }

  /** The site that a page speaks for, and what is added to the scores of its values. */
  ofPage(page: StoredPage): { id: string; bonus: number } | null {
    const site = this.ofSeed(this.inputs.seedOf(page));
    if (!site) return null;
    const address = addressOf(page.url);
    if (address === site.id) return { id: site.id, bonus: site.isDeep ? STATED : 0 };
    // Under a wide scope a seed leads to other people's sites. On a host that many share, the rest is the host's or a neighbour's.
    const isShared = site.isDeep && this.byHost.get(hostOf(site.id)) === null;
    const isWithin = isShared ? address.startsWith(site.id.replace(/\/?$/, '/')) : `.${hostOf(address)}`.endsWith(`.${hostOf(site.id)}`);
    return isWithin ? { id: site.id, bonus: 0 } : null;
  }
}
