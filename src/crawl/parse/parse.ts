import type { Piece } from '../../archive/pieces.ts';
import { type PackedExchange, packExchange, payloadDigest } from '../../archive/records.ts';
import type { Exchange } from '../../net/client.ts';
import { type Facts, scanDocument } from '../../scan/document.ts';
import { type BlockPage, blockPageOf } from './block-pages.ts';

export interface ParseJob {
  exchange: Exchange;
  maxSize: number;
  assets: boolean;
  linkTexts?: boolean;
  routes?: boolean;
  agent: string;
  compress: boolean;
  /** The URLs that redirected here. */
  chain: string[];
}

export interface ParseResult {
  bytes: number;
  digest: string;
  facts: Facts;
  /** A bot challenge or a login page stands where the content should be. */
  blockPage: BlockPage | null;
  records: { response: Piece[]; request: Uint8Array[] };
}

/** All the work that grows with the size of a response. It needs no state, so any thread can do it. */
export function parse(job: ParseJob): ParseResult & { records: PackedExchange } {
  const { exchange, maxSize, assets, linkTexts, routes, agent, compress, chain } = job;
  const { url, status, headers, body } = exchange;
  const digest = payloadDigest(body);
  const facts = scanDocument({ url, headers, body, maxSize, assets, linkTexts, routes, agent });
  const blockPage = blockPageOf({ url, status, headers, body, facts, redirectedFrom: chain });
  return { bytes: body.length, digest, facts, blockPage, records: packExchange(exchange, { digest, compress }) };
}
