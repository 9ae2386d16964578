// What an address, as it is written, says beyond the URL that it leads to.
import { unescape as percentDecode } from 'node:querystring';

/** A scheme made of the letters of `https` in some other order or number, or a host and port with no scheme before them. */
const MISTYPED_SCHEME = /^(?:(?!https?:)(?=[hps]*t)[htps]{3,7}:|(?:localhost|[a-z\d-]+(?:\.[a-z\d-]+)+):\d+(?:\/|$))/i;
/** The top of the page, a script's route, or a script's parameters. */
const NAMES_NO_ELEMENT = /^(?:top$|$|[!/?])|=/i;

/** For an href that gave no web URL: false if it is meant for another program, as `mailto:` is. */
export function isMalformed(href: string, base: string): boolean {
  const written = href.trim();
  if (MISTYPED_SCHEME.test(written)) return true;
  const hasOtherScheme = /^(?!https?:)[a-z][a-z\d+.-]*:/i.test(written);
  return !hasOtherScheme && !URL.canParse(written, base);
}

/** Without the directive that may follow it, as in `#intro:~:text=hello`. Empty if there is none. */
export function fragmentOf(href: string): string {
  const hash = href.indexOf('#');
  return hash < 0
    ? ''
    : href
        .slice(hash + 1)
        .split(':~:')[0]
        .trimEnd();
}

/** A browser looks for the fragment as it is written, and then decoded. */
export function leadsNowhere(fragment: string, ids: ReadonlySet<string>): boolean {
  return !NAMES_NO_ELEMENT.test(fragment) && !ids.has(fragment) && !ids.has(percentDecode(fragment));
}
