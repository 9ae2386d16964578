import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';

export interface Outcome {
  name: string;
  passed: boolean;
}

/** Runs the cases in one set's folder. */
export type Scorer = (folder: string) => Outcome[];

export function readCases<Row>(folder: string): Row[] {
  const file = path.join(folder, 'cases.json');
  return JSON.parse(String(fs.existsSync(file) ? fs.readFileSync(file) : zlib.gunzipSync(fs.readFileSync(`${file}.gz`))));
}

/** A case that throws has failed. */
export function outcome(name: string, check: () => boolean): Outcome {
  try {
    return { name, passed: check() };
  } catch (error) {
    return { name: `${name} (${error})`, passed: false };
  }
}
