/** A URL inside a longer text. `url` has its escapes undone; `start` and `end` mark it as written, without any quotes. */
export interface UrlSpan {
  url: string;
  start: number;
  end: number;
}

/** No more URLs than this are taken from one text. */
export const MAX_SPANS = 250_000;
