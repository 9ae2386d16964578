import type { Corpus } from '../corpus/corpus.ts';
import type { ContentChoice } from '../extract/content/choice.ts';
import type { Selection } from './selection.ts';

export interface Messages {
  warn(message: string): void;
  /** For reports that are no warnings. */
  tell?(message: string): void;
}

/** What every kind of export works with. */
export interface ExportRun extends Required<Messages> {
  corpus: Corpus;
  selection: Selection;
  choice: ContentChoice;
  /** For an export beside a running crawl. It then leaves the main thread to the crawl, and stops at this signal. */
  background?: AbortSignal;
}
