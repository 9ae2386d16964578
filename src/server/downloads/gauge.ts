import { DraglineError } from '../../base/errors.ts';
import { plural } from '../../base/units.ts';

const STAGES = { starting: 0, pages: 1, rows: 2, packing: 3 };

const [STAGE, DONE, SHARE, IS_CANCELLED] = [0, 1, 2, 3];
const UNKNOWN = -1;

/** How far a download has come, and whether it is still wanted. It lies in shared memory, so a busy thread need answer nothing. */
export class Gauge {
  private readonly cells: Float64Array;

  constructor(readonly memory: SharedArrayBuffer = new SharedArrayBuffer(4 * Float64Array.BYTES_PER_ELEMENT)) {
    this.cells = new Float64Array(memory);
  }

  /** Throws once the download is cancelled, so that its maker unwinds and clears up. */
  report(stage: keyof typeof STAGES, done: number, share = UNKNOWN): void {
    if (this.cells[IS_CANCELLED]) throw new DraglineError('It was cancelled.');
    this.cells.set([STAGES[stage], done, share]);
  }

  cancel(): void {
    this.cells[IS_CANCELLED] = 1;
  }

  read(): { detail: string; share: number | null } {
    const [stage, done, share] = [STAGE, DONE, SHARE].map((cell) => this.cells[cell]);
    const details = ['Starting', `${plural(done, 'page')} read`, plural(done, 'row'), `${plural(done, 'file')} packed`];
    return { detail: details[stage], share: stage === STAGES.starting || share === UNKNOWN ? null : share };
  }
}
