import type { Corpus } from '../corpus/corpus.ts';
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
}
