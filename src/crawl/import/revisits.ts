// A `revisit` record leaves out a body that its tool had seen before. This finds that body in the crawl.
import { buffer } from 'node:stream/consumers';
import { type ForeignCapture, httpUrlIn } from '../../archive/foreign/captures.ts';
import { asOwnDigest, hasDigest, parseDigest } from '../../archive/foreign/digests.ts';
import { type ForeignBody, type ForeignResponse, headIn, sizeOfBody, withHeaders } from '../../archive/foreign/response.ts';
import type { RecordPlace } from '../../archive/place.ts';
import { DamagedRecord } from '../../archive/reader.ts';
import { payloadOf } from '../../archive/record-stream.ts';
import { RecentMap } from '../../base/recent-map.ts';
import type { OpenCrawl } from '../../corpus/open.ts';
import { type BodyFile, LARGEST_BODY_IN_MEMORY } from '../../net/body-file.ts';
import { parseArchivedHead } from '../../net/message.ts';
import type { StoredPage } from '../../store/reader.ts';
import { bandsFor } from '../record/duplicate-index.ts';

const RECENT_DIGESTS = 100_000;
const VERSIONS_SEARCHED = 100;
const NO_BYTES = Buffer.alloc(0);

const inSeconds = (time: number): number => Math.floor(time / 1000);

export const referredUrlOf = ({ url, record }: ForeignCapture): string => httpUrlIn(record.headers['warc-refers-to-target-uri']) ?? url;

export class Revisits {
  /** Our digest of a body, by the one that its tool stated: that may be of another kind, or cover the chunks' framing. */
  private readonly digests = new RecentMap<string, string>(RECENT_DIGESTS);

  constructor(
    private readonly crawl: OpenCrawl,
    private readonly spool: () => BodyFile,
  ) {}

  note({ record }: ForeignCapture, digest: string): void {
    const stated = parseDigest(record.headers['warc-payload-digest']);
    if (stated && asOwnDigest(stated) !== digest) this.digests.set(stated.sum.toString('latin1'), digest);
  }

  /** Of the body that is left out, if it is known. */
  digestOf({ record }: ForeignCapture): string | null {
    const stated = parseDigest(record.headers['warc-payload-digest']);
    return stated && (this.digests.get(stated.sum.toString('latin1')) ?? asOwnDigest(stated));
  }

  /** Null if the crawl does not hold the body. */
  async responseTo(capture: ForeignCapture): Promise<ForeignResponse | null> {
    const { record } = capture;
    const own = record.block.length > 0 ? headIn(record).head : null;
    const stated = parseDigest(record.headers['warc-payload-digest']);
    if (own && stated && (await hasDigest([], stated))) {
      return { head: withHeaders(own, { 'Transfer-Encoding': null, 'Content-Length': 0 }), body: NO_BYTES, truncated: null };
    }
    try {
      const holder = await this.holderOf(capture);
      const place = holder?.original ?? holder?.record;
      if (!place) return null;
      const held = await this.crawl.files.read(place);
      const { head: first } = parseArchivedHead(held.block);
      const content = await this.copyOf(place, holder?.bytes ?? 0);
      const encoding = first.headers['content-encoding'] ?? null;
      const head = withHeaders(own ?? first, {
        'Transfer-Encoding': null,
        'Content-Encoding': encoding,
        'Content-Length': sizeOfBody(content),
      });
      return { ...content, head, truncated: 'warc-truncated' in held.headers ? 'length' : null };
    } catch (error) {
      if (error instanceof DamagedRecord) return null;
      throw error;
    }
  }

  private async holderOf(capture: ForeignCapture): Promise<StoredPage | undefined> {
    const { store } = this.crawl;
    const digest = this.digestOf(capture);
    const [twin] = digest === null ? [] : (await store.versionsByBand(bandsFor(digest, null))).values();
    if (twin?.digest === digest && twin.record) return (await store.pagesById([twin.id])).get(twin.id);

    const versions = (await store.versions(referredUrlOf(capture), VERSIONS_SEARCHED)).filter(({ record }) => record !== null);
    const date = inSeconds(Date.parse(capture.record.headers['warc-refers-to-date']));
    const named = versions.find((version) => version.digest === digest) ?? versions.find(({ fetchedAt }) => inSeconds(fetchedAt) === date);
    if (named) return named;
    const stated = parseDigest(capture.record.headers['warc-payload-digest']);
    const likeliest = versions.find(({ fetchedAt }) => fetchedAt <= capture.date);
    const place = likeliest?.original ?? likeliest?.record;
    return stated && place && (await hasDigest(this.bodyAt(place), stated)) ? likeliest : undefined;
  }

  private async *bodyAt(place: RecordPlace): AsyncGenerator<Buffer, void> {
    yield* payloadOf(this.crawl.files, place, await this.crawl.files.read(place));
  }

  private async copyOf(place: RecordPlace, size: number): Promise<ForeignBody> {
    if (size <= LARGEST_BODY_IN_MEMORY) return { body: await buffer(this.bodyAt(place)) };
    const file = this.spool();
    for await (const chunk of this.bodyAt(place)) file.append(chunk);
    return { body: NO_BYTES, file };
  }
}
