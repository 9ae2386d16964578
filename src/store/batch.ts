// What the loop hands to the store, and what it takes from it.
import type { Link } from '../url/parse.ts';
import type { Root } from '../url/scope.ts';
import type { Kind, State } from './reader.ts';
import type { HostRow, Notes, VisitRow } from './rows.ts';

/** Why a URL is not fetched. The store keeps any word; src/crawl/policy/reasons.ts lists them. */
interface Refusal {
  reason: string;
  detail: string;
}

/** A URL that has left the store to be fetched. Its row is not marked: after a crash it is simply still due. */
export interface Entry extends Link {
  kind: Kind;
  state: State;
  lane: number;
  depth: number;
  root: number | null;
  tries: number;
  asked: boolean;
  notes: Notes;
  /** Its newest version. */
  previous: VisitRow | null;
}

export interface Discovery {
  link: Link;
  kind: Kind;
  depth: number;
  lane: number;
  via: number | null;
  root: number | null;
  refusal?: Refusal;
  notes?: Notes;
  /** Fetch it even if it has been fetched. */
  again?: boolean;
  /** Its place in the queue, if it was found well before it is stored. */
  foundAt?: number;
}

export interface Outcome {
  entry: Entry;
  state: State;
  refusal?: Refusal;
  /** When to retry or revisit. */
  due: number | null;
  /** Where it waits from now on. */
  lane?: number;
  tries: number;
  /** A request was sent. */
  asked: boolean;
  /** A new version, or the newest one with new bytes. Its `host` is filled in by the store. */
  visit?: VisitRow;
  /** The new version differs much from the one that it replaces. */
  unlike?: boolean;
  notes?: Notes;
}

export interface HostChange extends Partial<Pick<HostRow, 'address' | 'part' | 'notBefore' | 'waitingFor' | 'crawlDelay' | 'paused'>> {
  /** Work out afresh when it is due, from this lane upward. */
  settleFrom?: number;
}

/** What is known about an origin or a domain, as JSON: its robots.txt, or its scores as a trap. */
export interface Metadata {
  subject: string;
  topic: 'robots' | 'yield' | 'side' | 'domain';
  value: string;
}

export type RemovalRule =
  | { remove: string }
  | { unremove: string }
  /** Excepts a URL, or a folder, from the removals so far: from those in `only`, if that is given. */
  | { restore: string; below: boolean; only?: string[] };

/** `named` is the host of a seed that the user gave, and `http` says that the seed was given with that scheme. */
export type RootRule = { root: Root; named?: string; http?: true };

/** Rules that are added while a crawl lives. They are read back in order. */
export type Rule = RootRule | RemovalRule | { pause: string; paused: boolean } | { added: string } | { settings: true };

/** How the store tells which duplicates still are, once their original has been replaced. */
export interface Likeness {
  areDuplicates(one: VisitRow, other: VisitRow): boolean;
  /** The bands that a version takes when it becomes an original. */
  bandsOf(version: VisitRow): number[];
}

export interface Changes {
  discoveries?: Discovery[];
  outcomes?: Outcome[];
  /** Entries whose archived links have been followed again. */
  replayed?: Entry[];
  hosts?: Map<string, HostChange>;
  metadata?: Metadata[];
  /** The version that has each band. */
  bands?: Map<number, number>;
  likeness?: Likeness;
  rules?: Rule[];
}

/** One process's right to commit. The epoch changes when it is taken over, which shuts the old holder out. */
export interface Writer {
  id: number;
  epoch: number;
  /** The numbers of its last batch and last version, and of the last version that a consumer has taken. */
  batch: number;
  lastVisit: number;
  delivered: number;
}

/** A batch as the store records it: all of it or none. */
export interface Commit extends Changes {
  writer: Writer;
  number: number;
  lastVisit: number;
  /** The archive's files that grew, already durable. */
  files: { name: string; length: number }[];
}

export interface TouchedHost extends HostRow {
  /** The best lane that gained a URL, or 0. */
  gained: number;
}

export interface Receipt {
  hosts: TouchedHost[];
  /** Some URL now waits for a replay. */
  replays: boolean;
}
