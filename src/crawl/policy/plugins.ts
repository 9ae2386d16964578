import { type Clock, withDeadline } from '../../base/clock.ts';
import { messageOf } from '../../base/errors.ts';
import { Priority } from './priority.ts';

/** A link that was found, before it is queued. */
export interface FoundLink {
  url: string;
  /** The URL of the page that holds it. */
  via: string;
  depth: number;
}

export interface PluginRequest {
  /** A plugin may change the path and the query, but not the origin, since the polite slot belongs to that. */
  url: string;
  method: string;
  /** Sent besides the usual headers. */
  headers: Record<string, string>;
  /** A plugin may read it, but not change it: a request is known by its body. */
  readonly body?: Uint8Array;
}

export interface PluginResponse {
  status: number;
  /** By lower-case name. */
  headers: Record<string, string>;
  /** As it was sent: still compressed, if `content-encoding` says so. */
  body: Uint8Array | string;
}

/** The hooks that run inside the loop. */
export interface LoopPlugin {
  /** Return false to leave a link alone. It must answer at once. */
  follow?(link: FoundLink): unknown;
  /** Return 1 (last) to 9 (first), or nothing to leave it to others. It must answer at once. */
  priority?(link: FoundLink): unknown;
  /** Wraps each request, inside its polite slot. */
  fetch?(request: PluginRequest, next: (request?: PluginRequest) => Promise<PluginResponse>): PluginResponse | Promise<PluginResponse>;
  /** Gets Playwright's page once it has been scrolled and clicked, and before it is read. Its requests go through the crawl. */
  // biome-ignore lint/suspicious/noExplicitAny: Playwright's types need the DOM's, which a program for Node may lack. Annotate it as its `Page`.
  render?(tab: any): unknown;
}

/** A plugin failed on one page. */
export class PluginError extends Error {}

export function callPlugin<Result>(
  clock: Clock,
  timeout: number,
  hook: () => Result | Promise<Result>,
  excusedUntil?: () => number,
): Promise<Result> {
  return withDeadline(clock, timeout, hook, () => new PluginError('a plugin did not answer within --timeout'), excusedUntil);
}

/** The plugins' say on each link. A hook that fails is passed over, with a warning. */
export class LinkHooks {
  readonly isEmpty: boolean;

  constructor(
    private readonly plugins: LoopPlugin[],
    private readonly notify: (topic: string, message: string) => void,
  ) {
    this.isEmpty = !plugins.some(({ follow, priority }) => follow || priority);
  }

  allow(link: FoundLink): boolean {
    return !this.ask('follow', link).includes(false);
  }

  priorityOf(link: FoundLink): number | undefined {
    const level = this.ask('priority', link).find((answer): answer is number => Number.isFinite(answer));
    return level === undefined ? undefined : Math.min(Priority.first, Math.max(Priority.last, Math.round(level)));
  }

  private ask(hook: 'follow' | 'priority', link: FoundLink): unknown[] {
    return this.plugins.map((plugin) => {
      try {
        const answer = plugin[hook]?.({ ...link });
        if (!(answer instanceof Promise)) return answer;
        answer.catch(() => {});
        throw new Error('it must not be async');
      } catch (error) {
        this.notify(`plugin ${hook}`, `A plugin's ${hook}() failed on ${link.url}, and is passed over where it fails: ${messageOf(error)}`);
        return undefined;
      }
    });
  }
}
