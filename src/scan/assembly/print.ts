// The fingerprint of a page: its words, hashed by block and in shingles of four. Stored crawls depend on these values.
import { hashBytes } from './bytes';
import { readFigures, resetFigures } from './figures';
import { BLOCK_LIST, count, field, PICTURE_LIST, SHINGLE_LIST, SUMMARY, setField } from './memory';
import {
  BLOCKS,
  DIGEST_HIGH,
  DIGEST_LOW,
  MAX_BLOCKS,
  MAX_PICTURES,
  MAX_SHINGLES,
  MOSTLY_LINKS,
  PICTURES,
  SHINGLES,
  STAMP,
  WORDS,
} from './protocol';
import { readWords, SHINGLE_WORDS, sumOfShingles, words } from './words';

let digest: u64 = 0;
let shingles: u32 = 0;

export function resetPrint(): void {
  digest = 0;
  shingles = 0;
  resetFigures();
}

export function printPicture(start: usize, end: usize): void {
  if (field(SUMMARY, PICTURES) < u32(MAX_PICTURES)) store<u32>(PICTURE_LIST + count(PICTURES) * 4, u32(hashBytes(start, end, 0)));
}

export function printBlock(start: usize, end: usize, mostlyLinks: bool): void {
  digest = hashBytes(start, end, digest);
  readWords(start, end, SHINGLE_LIST + shingles * 4);
  setField(SUMMARY, WORDS, field(SUMMARY, WORDS) + words);
  if (words === 0 || shingles === u32(MAX_SHINGLES) || field(SUMMARY, BLOCKS) === u32(MAX_BLOCKS)) return;
  shingles = min<u32>(shingles + max(words, SHINGLE_WORDS) - (SHINGLE_WORDS - 1), MAX_SHINGLES);
  const block = BLOCK_LIST + count(BLOCKS) * 12;
  setField(block, 0, u32(sumOfShingles));
  setField(block, 1, shingles);
  setField(block, 2, mostlyLinks ? MOSTLY_LINKS : readFigures(start, end, words, sumOfShingles) ? STAMP : 0);
}

export function finishPrint(): void {
  setField(SUMMARY, SHINGLES, shingles);
  setField(SUMMARY, DIGEST_LOW, u32(digest));
  setField(SUMMARY, DIGEST_HIGH, u32(digest >> 43));
  const blockBytes = field(SUMMARY, BLOCKS) * 12;
  memory.copy(SHINGLE_LIST + shingles * 4, BLOCK_LIST, blockBytes);
  memory.copy(SHINGLE_LIST + shingles * 4 + blockBytes, PICTURE_LIST, field(SUMMARY, PICTURES) * 4);
}
