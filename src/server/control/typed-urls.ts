const BEFORE_ANOTHER_URL = /[\s,;](?=https?:\/\/)/i;
const STARTS_WITH_HOST = /^(?:https?:\/\/|localhost\b|[^\s./]+\.[^\s/]+(?:\/|$))/i;
const FILE_NAME = /^[^/]+\.(?:html?|pdf|php|aspx?|txt|xml|docx?|xlsx?)$/i;

/** A space may also be part of a path, so a line is parted only before a scheme, or if its every word starts with a host. */
export function urlsOnLine(line: string): string[] {
  const parts = line.split(BEFORE_ANOTHER_URL).flatMap((part) => {
    const words = part.trim().split(/\s+/);
    return words.every((word) => STARTS_WITH_HOST.test(word) && !FILE_NAME.test(word)) ? words : [part.trim()];
  });
  return parts.map((url, i) => (i < parts.length - 1 ? url.replace(/[,;]$/, '') : url)).filter((url) => url !== '');
}
