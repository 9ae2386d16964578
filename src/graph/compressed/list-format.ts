// One direction of a graph, after Boldi and Vigna, "The WebGraph Framework I". Each node's ascending list of neighbours is:
//
//   reference   how many nodes back a similar list is, or 0
//   blocks      with a reference: a count, then the lengths of the runs to copy and to skip, in turn; the last run is implied
//   intervals   a count, then the gap before each run of consecutive nodes and its length
//   residuals   a count, then the gap before each of the other nodes
//
// A first gap is taken from the node itself, and has a sign. WebGraph stores the list's length where this stores the number of
// residuals, which is a much smaller number.
import type { PackedOffsets } from './offsets.ts';

/** How far back a reference may reach. */
export const WINDOW = 7;
/** How many references may have to be followed to read one list. */
export const LONGEST_CHAIN = 8;
export const SHORTEST_INTERVAL = 4;
/** Keeps every signed gap within the range of the codes. */
export const MOST_NODES = 500_000_000;

export interface PackedLists {
  nodes: number;
  links: number;
  /** The length of the lists, without their offsets. */
  bits: number;
  words: Int32Array;
  offsets: PackedOffsets;
}
