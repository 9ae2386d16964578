import { packExchange, packRevisit, payloadDigest } from '../../archive/records.ts';
import type { ArchiveWriter } from '../../archive/writer.ts';
import type { Exchange } from '../../net/client.ts';
import { bodyCaptureOf, packOriginal, packPlace, type VisitRow } from '../../store/rows.ts';
import type { ParseResult } from '../parse/parse.ts';
import type { FetchedPage } from './page.ts';

/** A smaller body is shorter than the record that would refer to it. */
const SMALLEST_SHARED_BODY = 128;

export type Places = Pick<VisitRow, 'record' | 'original' | 'rendered'>;

/** Gives what is recorded its place in the archive. */
export interface Archiver {
  /** A side request, which no version refers to. */
  sideRequest(exchange: Exchange): void;
  /** A revisit that broke off, which no version refers to either. */
  failedRevisit(page: FetchedPage): void;
  unchanged(page: FetchedPage, good: VisitRow): void;
  /** `twin` is an earlier version with the very same bytes. */
  version(page: FetchedPage, twin: VisitRow | undefined): Places;
}

export class WarcArchiver implements Archiver {
  constructor(
    private readonly writer: ArchiveWriter,
    private readonly compress: boolean,
  ) {}

  sideRequest(exchange: Exchange): void {
    this.append(packExchange(exchange, { digest: payloadDigest(exchange.body), compress: this.compress }), exchange);
  }

  failedRevisit({ parsed, exchange }: FetchedPage): void {
    this.append(parsed.records, exchange);
  }

  unchanged({ exchange }: FetchedPage, good: VisitRow): void {
    this.appendRevisit(exchange, good);
  }

  version({ exchange, parsed, rendering }: FetchedPage, twin: VisitRow | undefined): Places {
    const sharesBody = twin && parsed.bytes >= SMALLEST_SHARED_BODY && twin.original === null;
    return {
      record: sharesBody ? this.appendRevisit(exchange, twin) : this.append(parsed.records, exchange),
      original: sharesBody ? packOriginal(twin) : null,
      rendered: rendering && 'record' in rendering ? packPlace(this.writer.append(rendering.record)) : null,
    };
  }

  private append({ response, request }: ParseResult['records'], { startedAt }: Exchange): string {
    const place = packPlace(this.writer.append(response), startedAt);
    this.writer.append(request);
    return place;
  }

  private appendRevisit(exchange: Exchange, same: VisitRow): string {
    return this.append(packRevisit(exchange, { digest: same.digest, original: bodyCaptureOf(same), compress: this.compress }), exchange);
  }
}
