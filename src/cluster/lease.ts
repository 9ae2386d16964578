import type { Writer } from '../store/batch.ts';

/** What this process may fetch. Alone, that is everything; in a cluster, some of the partitions. */
export interface Lease {
  readonly writer: Writer;
  /** Begins the name of each archive file that it writes. */
  readonly prefix: string;
  /** How many nodes share the crawl. */
  readonly nodes: number;
  /** Changes whenever its partitions do. */
  readonly revision: number;
  /** Null for all. */
  partitions(): number[] | null;
  holds(partition: number): boolean;
  /** An earlier run or another node may have had a response from the partition's addresses as late as this. */
  heldSince(partition: number): number;
  /** False when the lease might run out before a request sent now is under way. */
  maySend(): boolean;
  /** The partitions that are no longer held, and wait for `release` once their work is committed. */
  leaving(): number[];
  release(partitions: number[]): void;
  /** Throws if the lease is lost. */
  check(): void;
}

export function archivePrefix(crawlId: string, writer?: Pick<Writer, 'id' | 'epoch'>): string {
  return `dragline-${crawlId.slice(0, 8)}${writer ? `.${writer.id}.${writer.epoch.toString(36)}` : ''}`;
}

export function soleLease(crawlId: string, writer: Writer, since: number): Lease {
  return {
    writer,
    prefix: archivePrefix(crawlId),
    nodes: 1,
    revision: 0,
    partitions: () => null,
    holds: () => true,
    heldSince: () => since,
    maySend: () => true,
    leaving: () => [],
    release: () => {},
    check: () => {},
  };
}
