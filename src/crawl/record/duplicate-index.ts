import { hashText } from '../../base/hash.ts';
import type { Likeness } from '../../store/batch.ts';
import { Replaced, type VisitRow } from '../../store/rows.ts';
import { toLink } from '../../url/parse.ts';
import { bandsOf, isNearCopy } from '../fingerprint/likeness.ts';

/** The bands of a MinHash lie below 2^47, and those of digests above. */
function digestBand(digest: string): number {
  return 2 ** 47 + (hashText(digest, 1) % 2 ** 15) * 2 ** 32 + hashText(digest);
}

/** The digest's band comes first. */
export function bandsFor(digest: string, signature: Uint8Array | null): number[] {
  return signature ? [digestBand(digest), ...bandsOf(signature)] : [digestBand(digest)];
}

export function signatureOf({ signature }: VisitRow): Uint8Array | null {
  return signature === null ? null : Buffer.from(signature, 'base64');
}

/** A longer number is more often a clock or a session than a record's. */
const withoutSerials = (key: string): string => key.replace(/(?<!\d)\d{1,9}(?!\d)/g, '#');

/** As `/job?id=7` and `/job?id=8` are. All that a record has of its own may be a name, or a time that passes for a stamp. */
function areDifferentRecords(one: VisitRow, other: VisitRow): boolean {
  if (one.contentHash === other.contentHash) return false;
  return withoutSerials(one.key) === withoutSerials(other.key) && toLink(one.url).origin === toLink(other.url).origin;
}

function isNearDuplicate(page: VisitRow, signature: Uint8Array | null, other: VisitRow): boolean {
  const canonicalHint = page.canonical === (other.canonical ?? other.url) || other.canonical === page.url;
  const isAlike = isNearCopy({ signature, title: page.title }, { signature: signatureOf(other), title: other.title }, { canonicalHint });
  return isAlike && (canonicalHint || !areDifferentRecords(page, other));
}

/** Or else an article would be dropped for the edit form or the old revision that came before it. */
const mayStandFor = (original: VisitRow, page: VisitRow): boolean => original.noindex === 0 || page.noindex === 1;

export const LIKENESS: Likeness = {
  areDuplicates(one, other) {
    const sameBytes = one.digest === other.digest && !one.rendered && !other.rendered;
    const isUsable = other.status === 200 && other.error === null && mayStandFor(other, one);
    return isUsable && (sameBytes || isNearDuplicate(one, signatureOf(one), other));
  },
  bandsOf: (version) => (version.digest === null ? [] : bandsFor(version.digest, signatureOf(version))),
};

/**
 * Finds the earlier pages that those of one batch are duplicates of. A band names one version, so a page costs the same
 * few lookups however large the crawl is.
 */
export class DuplicateIndex {
  /** For the store: each band that a version of this batch has taken. */
  readonly taken = new Map<number, number>();

  /** `known` holds what the store has for the batch's bands. */
  constructor(private readonly known: Map<number, VisitRow>) {}

  /** An earlier version with the very same bytes. */
  sameBytes(digest: string, [band]: number[]): VisitRow | undefined {
    const twin = this.known.get(band);
    return twin?.digest === digest && !twin.truncated ? twin : undefined;
  }

  /** The id of the version that `page` is a duplicate of. `twin` has the same bytes and shows the same content. */
  originalOf(
    page: VisitRow,
    signature: Uint8Array | null,
    bands: number[],
    twin: VisitRow | undefined,
    before: VisitRow | null,
  ): number | null {
    const isOther = (other: VisitRow): boolean => other.url !== page.url && other.replaced === Replaced.no && mayStandFor(other, page);
    // The original of a duplicate may be an older version of this very page.
    if (twin && isOther(twin) && (twin.copyOf === null || !before)) return twin.copyOf ?? twin.id;
    if (!signature) return null;
    for (const other of new Set(bands.slice(1).map((band) => this.known.get(band)))) {
      if (other && isOther(other) && other.copyOf === null && isNearDuplicate(page, signature, other)) return other.id;
    }
    return null;
  }

  /** Only originals take the bands of their MinHash, so a group of duplicates has one head. */
  add(page: VisitRow, bands: number[], twin: VisitRow | undefined): void {
    const ownsBytes = !twin || twin.replaced !== Replaced.no || twin.url === page.url;
    for (const band of bands.slice(ownsBytes ? 0 : 1, page.copyOf === null ? undefined : 1)) {
      this.known.set(band, page);
      this.taken.set(band, page.id);
    }
  }
}
