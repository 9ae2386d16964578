/** Work that took less than this is simply done again. */
const QUICK = 1000;
/** Slower work rests this many times as long as it took. */
const REST = 4;

export interface Source {
  /** It differs once the crawl has moved on. */
  mark(): Promise<string>;
  isRunning(): Promise<boolean>;
}

/** Something that is worked out from a crawl, and again once the crawl has moved on. */
export class Kept<Value> {
  private last: { value: Value; mark: string; began: number; slow: boolean; restsUntil: number } | undefined;
  private working: Promise<Value> | undefined;

  constructor(
    private readonly source: Source,
    private readonly work: (previous: Value | undefined) => Promise<Value>,
    private readonly now: () => number = Date.now,
  ) {}

  /** It takes in all that was committed before the call. */
  async current(): Promise<Value> {
    const mark = await this.source.mark();
    // Work that is under way may have begun too early.
    if (this.last?.mark !== mark) await this.working?.catch(() => {});
    if (this.last?.mark === mark) return this.last.value;
    this.working ??= this.renew().finally(() => {
      this.working = undefined;
    });
    return this.working;
  }

  /**
   * For someone who is browsing. A large crawl moves on all the time, so while it runs the last result serves, and the next is made
   * with rests between: an open dashboard answers at once, and costs a fraction of one core. If the crawl has moved on from that
   * result, `staleSince` is the time at which it was begun. The later slices of a list that is being downloaded come from the
   * value that its first did, as long as nobody has renewed that.
   */
  async browse({ fresh, whole }: { fresh: boolean; whole?: boolean }): Promise<{ value: Value; staleSince?: number }> {
    const { last } = this;
    if (!fresh && whole && last) return { value: last.value };
    const lastWillDo = !fresh && last?.slow && (await this.source.isRunning());
    if (!lastWillDo) return { value: await this.current() };
    if (!this.working && this.now() >= last.restsUntil) {
      // After a failure the next call waits for the work, and so hears of it.
      this.current().catch(() => Object.assign(last, { slow: false }));
    }
    return { value: last.value, staleSince: last.mark === (await this.source.mark()) ? undefined : last.began };
  }

  private async renew(): Promise<Value> {
    const [began, mark] = [this.now(), await this.source.mark()];
    const value = await this.work(this.last?.value);
    const took = this.now() - began;
    this.last = { value, mark, began, slow: took >= QUICK, restsUntil: this.now() + REST * took };
    return value;
  }
}
