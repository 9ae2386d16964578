import { packExchange, payloadDigest } from '../../archive/records.ts';
import type { Exchange } from '../../net/client.ts';
import { type Facts, scanDocument } from '../../scan/document.ts';
import type { Refusal } from '../../store/batch.ts';
import { wallOf } from '../walls.ts';

export interface ReadingJob {
  exchange: Exchange;
  maxSize: number;
  assets: boolean;
  agent: string;
  compress: boolean;
  /** The URLs that redirected here. */
  chain: string[];
}

export interface Reading {
  bytes: number;
  digest: string;
  facts: Facts;
  /** A bot challenge or a login page stands where the content should be. */
  wall: Refusal | null;
  records: { response: Uint8Array[]; request: Uint8Array[] };
}

/** All the work that grows with the size of a response. It needs no state, so any thread can do it. */
export function readResponse({ exchange, maxSize, assets, agent, compress, chain }: ReadingJob): Reading {
  const { url, status, headers, body } = exchange;
  const digest = payloadDigest(body);
  const facts = scanDocument({ url, headers, body, maxSize, assets, agent });
  const wall = wallOf({ url, status, headers, body, facts, redirectedFrom: chain });
  return { bytes: body.length, digest, facts, wall, records: packExchange(exchange, { digest, compress }) };
}
