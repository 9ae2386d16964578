import type { PageSource } from '../extract/page-view.ts';

export interface SourcePage extends PageSource {
  /** A file has none. */
  status?: number;
  /** Set if the body is too large for memory, so that `body` is only its opening. */
  size?: number;
}

/** `source` is the name as it was given, or for a response in a web archive, its URL. A missing file's error is a UsageError. */
export type SourceResult = ({ source: string } & SourcePage) | { source: string; error: Error };
