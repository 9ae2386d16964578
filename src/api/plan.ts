// Sizing a crawl before it starts. The costs of a page come from the benchmark: see docs/performance.md.
import { bloomBytes } from '../crawl/record/seen-filter.ts';

export interface Job {
  pages: number;
  /** In milliseconds, as are the delay and the latency. */
  within: number;
  delay: number;
  /** From the start of a request to the end of its response. */
  latency: number;
  /** Unpacked, in bytes. */
  pageSize: number;
}

export interface Plan {
  pagesPerSecond: number;
  /** The fewest that the delay allows, and how many it takes when each answer also takes its time. */
  addresses: number;
  addressesWithLatency: number;
  /** For `--concurrency`, over all nodes. */
  connections: number;
  cores: number;
  nodes: number;
  /** In bytes: for each node, and for a seen filter that never forgets a URL. */
  memory: number;
  filterMemory: number;
  /** In bytes: the archive and the store together, then each. */
  disk: number;
  archiveDisk: number;
  storeDisk: number;
  /** In bits a second. */
  bandwidth: number;
}

const MOST_WAITING = 0.01;
/** Milliseconds of CPU: for a request on a new TLS connection, and for each kilobyte of its page. */
const CPU = { request: 2.1, kilobyte: 0.008 };
const NODE = { cores: 2, busy: 0.6, connections: 2000, memory: 400 * 2 ** 20 };
const PACKED_SHARE = 0.25;
const BYTES = { records: 1200, version: 800, url: 275 };
const URLS_PER_PAGE = 5;

/** Erlang C: the fewest connections with which at most one request in a hundred waits for one. `load` is the mean in use. */
export function connectionsFor(load: number): number {
  // Far below the load, Erlang B's recurrence starts from any value and soon forgets it.
  const first = Math.max(1, Math.floor(load - 10 * Math.sqrt(load)));
  for (let [connections, blocked] = [first, 1]; ; connections++) {
    blocked = (load * blocked) / (connections + load * blocked);
    if (connections > load && (connections * blocked) / (connections - load * (1 - blocked)) <= MOST_WAITING) return connections;
  }
}

export function plan({ pages, within, delay, latency, pageSize }: Job): Plan {
  const rate = pages / within;
  const connections = connectionsFor(rate * latency);
  const cores = rate * (CPU.request + (CPU.kilobyte * pageSize) / 1000);
  const archiveDisk = Math.round(pages * (pageSize * PACKED_SHARE + BYTES.records));
  const storeDisk = pages * (BYTES.version + URLS_PER_PAGE * BYTES.url);
  return {
    pagesPerSecond: Number((1000 * rate).toPrecision(Math.max(3, Math.ceil(Math.log10(1000 * rate))))),
    addresses: Math.max(1, Math.ceil(rate * delay)),
    addressesWithLatency: Math.ceil(rate * (delay + latency)),
    connections,
    cores: Math.ceil(cores * 10) / 10,
    nodes: Math.ceil(Math.max(cores / (NODE.cores * NODE.busy), connections / NODE.connections)),
    memory: NODE.memory,
    filterMemory: bloomBytes(pages * URLS_PER_PAGE, 1e-8),
    disk: archiveDisk + storeDisk,
    archiveDisk,
    storeDisk,
    bandwidth: Math.round(8000 * rate * (pageSize * PACKED_SHARE + BYTES.records)),
  };
}
