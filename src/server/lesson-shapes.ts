// What the Teach screen, its frame and the server say to each other. Nodes are numbered in the order of their page's tree.
import type { FieldKind, MarkMiss } from '../extract/learn/from-marks.ts';

export type { FieldKind, MarkMiss };

export interface ShownText {
  id: number;
  text: string;
}

export interface ShownElement {
  id: number;
  tag: string;
  /** Only outside HTML. */
  namespace?: string;
  attributes: [name: string, value: string][];
  children: (ShownElement | ShownText)[];
  /** Its runs of text are values of their own, as in `<b>Label:</b> value`. */
  hasParts?: true;
}

/** A stored page as a tree, with nothing in it that runs or loads. */
export interface ShownPage {
  url: string;
  version: number;
  root: ShownElement;
  /** How many of its style sheets the crawl does not hold. */
  missingStyles: number;
}

export interface Mark {
  url: string;
  version: number;
  /** Null says that the page lacks the field. */
  node: number | null;
  text?: string;
}

export interface Field {
  name: string;
  kind: FieldKind;
  several: boolean;
  marks: Mark[];
}

export interface Lesson {
  /** A page has a list of records, not one. */
  isList: boolean;
  /** Patterns with spaces between them. Without any, they are worked out. */
  match?: string;
  /** Pages that match give a record even if they are built otherwise. */
  readsAll?: boolean;
  fields: Field[];
}

/** What a rule takes from the open page. */
export interface Found {
  field: string;
  /** In a list, that of the record that was marked last. */
  value: unknown;
  nodes: number[];
  /** The node that gave `value`, and the next wider one that says more. */
  node: number | null;
  wider: number | null;
}

export interface Learnt {
  /** As a file would hold it. Null while no field has a rule. */
  schema: string | null;
  match: string;
  /** The schema passes over pages that are built otherwise. */
  isGuarded: boolean;
  misses: MarkMiss[];
  /** How many records the open page would have as a list. It is 0 if the marks lie in none. */
  listed: number;
  found: Found[];
  /** The elements of the open page's records. */
  records: number[];
  /** The stored pages that `match` takes in; `more` if the crawl is too large to count them all. */
  pages: { count: number; more: boolean };
  /** The sample: how many pages were read, those that gave records, and the number of these. */
  sample: { read: number; urls: string[]; records: number };
  filled: [field: string, count: number][];
  /** Each page's first records, and its first that lack each field. */
  rows: { url: string; values: Record<string, unknown> }[];
}

export interface Highlight {
  label: string;
  /** Which of the fields' colours. Null draws a record's outline. */
  colour: number | null;
  nodes: number[];
}

export type ToFrame = { page: ShownPage; isPlain: boolean } | { highlights: Highlight[] };
export type FromFrame = { ready: true } | { node: number; text?: string } | { escape: true };
