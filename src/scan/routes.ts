// The views of an app that keeps its routes after the hash.
import { routeIn, splitHeading } from '../url/route.ts';
import { type HrefResolver, MAX_URL_LENGTH } from './links.ts';

/** In other apps, `?id=` after a route is as likely to name a record. */
const MARKS_OF_DOCSIFY = ['$docsify', 'class="markdown-section"'];

export class RouteResolver {
  private namesHeadings: boolean | undefined;

  constructor(
    private readonly hrefs: HrefResolver,
    private readonly body: Buffer,
  ) {}

  /** Null for an href that has no route. One to the app's first view gives the app's own URL. */
  resolve(href: string): string | null {
    if (!/^[^#]*#(?:\/|!.)/.test(href) || href.length > MAX_URL_LENGTH / 4) return null;
    const url = this.hrefs.resolve(href);
    const route = routeIn(href.trim());
    const { view, heading } = splitHeading(route);
    if (heading) this.namesHeadings ??= MARKS_OF_DOCSIFY.some((mark) => this.body.includes(mark));
    return url && url + (this.namesHeadings ? view : route);
  }
}
