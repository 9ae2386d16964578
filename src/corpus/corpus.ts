import type { StoreControl, StoredPage, StoreReader } from '../store/reader.ts';
import type { ProgressListener } from './work/progress.ts';

/** Where a crawl is kept. */
export interface Place {
  /** The crawl's folder. Views keep their indexes here, in a cluster too. */
  dir: string;
  /** A PostgreSQL URL, for a crawl whose state is not in `dir`. */
  db?: string;
  /** The PostgreSQL schema. */
  name?: string;
  /** A folder or an `s3://` URL, for an archive that is not in `dir`. */
  archive?: string;
}

/** A stored crawl, open for reading. Views are built from this alone. */
export interface Corpus {
  readonly dir: string;
  /** The archive's folder or URL. Worker threads open it with `openArchive` and read with `readContent`. */
  readonly archive: string;
  readonly store: StoreReader & StoreControl;
  /** What was archived for a page, or null if it has no response. */
  content(page: StoredPage): Promise<Content | null>;
  /** Tells the user of something that a view passes over, such as a damaged record. */
  warn(message: string): void;
  /** Hears how far an export or an index has come. */
  progress?: ProgressListener;
  close(): Promise<void>;
}

/** The part of a corpus that every thread has. */
export type ContentSource = Pick<Corpus, 'archive' | 'content'>;

export interface Content {
  status: number;
  /** By lower-case name. For a rendered page, `content-type` says UTF-8 HTML. */
  headers: Record<string, string>;
  /**
   * Unchunked and unpacked, not yet decoded. For a rendered page, the DOM that the browser drew. Past 64 MiB it is only the opening
   * of a video or the like, and for text it throws: `readBody` gives all of those.
   */
  body: Buffer;
}
