// Tells a page for each day of weather, rates or results from an empty calendar. Neither has sentences, and readings soon stop being
// new to their host. But an empty day differs from the next only where it writes out its date, and a day of data in most of its figures.
import { RecentMap } from '../../../base/recent-map.ts';
import { figuresApart } from '../../fingerprint/likeness.ts';

const DAY = /(?<!\d)((?:19|20)\d\d)([-/_]?)(\d\d)\2(\d\d)(?!\d)/;
const DAY_LENGTH = 86_400_000;
/** Two days that each write out their date in five places are at most ten apart. */
const FEWEST_APART = 11;
/** An almanac can work out its figures for any day, so they count only this far back. */
const MOST_YEARS = 25;
const MOST_DAYS = 64;

export class DailyFigures {
  /** The signatures of the days met lately, by the number of the day and the rest of the URL. */
  private readonly days = new RecentMap<string, Uint8Array>(MOST_DAYS);

  constructor(private readonly thisYear: number) {}

  /** Notes a page, and tells whether it has many figures that the same page for the day before or after lacks. */
  add(key: string, signature: Uint8Array): boolean {
    const date = DAY.exec(key);
    if (date === null || Number(date[1]) < this.thisYear - MOST_YEARS) return false;
    const day = Date.UTC(Number(date[1]), Number(date[3]) - 1, Number(date[4])) / DAY_LENGTH;
    const series = key.replace(DAY, '*');
    const neighbour = this.days.get(`${day - 1} ${series}`) ?? this.days.get(`${day + 1} ${series}`);
    // A copy, since a signature is a slice of a much larger buffer.
    this.days.set(`${day} ${series}`, new Uint8Array(signature));
    return neighbour !== undefined && figuresApart(signature, neighbour) >= FEWEST_APART;
  }
}
