import type { RemovalRule } from '../../store/batch.ts';
import type { Rework } from '../../store/rework.ts';
import { compilePattern, mayMatchBelow } from '../../url/pattern.ts';

/** A URL, or with `below` a folder and all that is in it. */
interface Exception {
  url: string;
  below: boolean;
}

export interface Removal {
  pattern: string;
  /** What has been added again since. */
  exceptions: Exception[];
}

type Compiled = Removal & { matches(url: string): boolean };

const covers = ({ url, below }: Exception, other: string): boolean => (below ? other.startsWith(url) : other === url);
const excepts = ({ exceptions }: Removal, url: string): boolean => exceptions.some((exception) => covers(exception, url));
const holds = (removal: Compiled, url: string): boolean => removal.matches(url) && !excepts(removal, url);

/** The removals in force, as the log of rules leaves them. */
export class Removals {
  private all: Compiled[] = [];

  get inForce(): Removal[] {
    return this.all.map(({ pattern, exceptions }) => ({ pattern, exceptions }));
  }

  absorb(rule: RemovalRule): void {
    if ('restore' in rule) {
      const exception = { url: rule.restore, below: rule.below };
      const isLifted = ({ pattern }: Removal): boolean => rule.only?.includes(pattern) ?? true;
      for (const removal of this.all.filter(isLifted)) removal.exceptions.push(exception);
      // Nothing is left of a removal that lies wholly within the exception.
      this.all = this.all.filter((removal) => !(isLifted(removal) && covers(exception, removal.pattern)));
      return;
    }
    const pattern = 'remove' in rule ? rule.remove : rule.unremove;
    this.all = this.all.filter((removal) => removal.pattern !== pattern);
    if ('remove' in rule) this.all.push({ pattern, exceptions: [], matches: compilePattern(pattern) });
  }

  /** The pattern of the latest removal that holds for this URL. */
  patternFor(url: string): string | null {
    return this.all.length === 0 ? null : (this.all.findLast((removal) => holds(removal, url))?.pattern ?? null);
  }

  /** The work that queues again what was removed and no longer is, on one host or on all. */
  requeueing(origin?: string): Rework {
    return { task: 'reconsider', reasons: ['removed'], origin, matches: (url) => this.patternFor(url) === null };
  }

  /**
   * The rule by which adding a URL overrides removals, if it does. A URL that was removed itself undoes just that, for a folder
   * with all that is in it, so a host comes back as it was. Adding a folder that was not removed brings back what was within it.
   */
  overrideFor(url: string): Extract<RemovalRule, { restore: string }> | null {
    if (this.all.length === 0) return null;
    const folder = /^(.*\/)(index\.\w+)?$/.exec(url)?.[1];
    const reachesIn = (removal: Removal): boolean =>
      folder !== undefined && mayMatchBelow(removal.pattern, folder) && !excepts(removal, folder);
    const own = this.all.filter((removal) => holds(removal, url));
    const only = (own.length > 0 ? own : this.all.filter(reachesIn)).map(({ pattern }) => pattern);
    return only.length > 0 ? { restore: folder ?? url, below: folder !== undefined, only } : null;
  }
}
