import type { Business } from '../extract/business/index.ts';
import type { ContentChoice } from '../extract/content/choice.ts';
import type { PageMeta } from '../extract/meta/index.ts';
import type { Product } from '../extract/product/index.ts';
import type { SchemaJson } from '../extract/schema/index.ts';
import type { StructuredData } from '../extract/structured/index.ts';

/** An element that a selector matched. */
export interface Match {
  text: string;
  /** The element with its tags. */
  html: string;
  attributes: Record<string, string>;
  /** The elements within this one that a CSS selector matches. */
  select(css: string): Match[];
}

/** Null leaves a field out, and a list gives it several times. */
export type FormValues = Record<string, string | number | boolean | null | undefined | readonly (string | number)[]>;

/** A request is its method, URL and body, and is sent once. It has at most one of `json`, `form` and `body`. */
export interface FollowOptions<Data = unknown> {
  /** GET, POST, PUT, PATCH or DELETE. By default POST if there is a body, and GET if not. */
  method?: string;
  json?: unknown;
  form?: FormValues | URLSearchParams;
  body?: string | Uint8Array;
  /** Those that are credentials, such as `authorization`, are held in memory and never stored. */
  headers?: Record<string, string>;
  /** It must survive JSON, and comes back as `page.data`. */
  data?: Data;
}

/**
 * One URL's response, or its failure. The plain fields come from the store, and are what `JSON.stringify` gives.
 * The methods read the archive; for a page with no response they give empty values.
 */
export interface Page<Data = unknown> {
  readonly url: string;
  readonly status: number | null;
  readonly contentType: string | null;
  readonly title: string | null;
  readonly depth: number;
  readonly via: string | null;
  /** In ISO 8601. */
  readonly fetchedAt: string;
  readonly bytes: number | null;
  readonly digest: string | null;
  readonly redirect: string | null;
  readonly canonical: string | null;
  readonly duplicateOf: string | null;
  readonly truncated: boolean;
  /** The cause of a failure, in one word. */
  readonly error: string | null;
  readonly seed: string | null;
  readonly change: 'new' | 'changed' | 'gone';
  /** What was given to `follow` or `submit` for this page. */
  readonly data: Data | undefined;
  /** For `pages({ since })`, to go on after this page. */
  readonly cursor: string;

  /** The row of the `seeds` table that the page was reached from, by the names of its columns. Ask while the crawl is open. */
  input(): Promise<Record<string, unknown> | null>;
  headers(): Promise<Record<string, string>>;
  /** The bytes, unpacked. */
  body(): Promise<Uint8Array>;
  /** The body as text, in whatever charset it came. */
  html(): Promise<string>;
  json<Value = unknown>(): Promise<Value>;
  /** The main content. With `content`, it is exactly the elements that this CSS selector matches; `omit` removes some. */
  text(choice?: ContentChoice): Promise<string>;
  markdown(choice?: ContentChoice): Promise<string>;
  links(): Promise<{ to: string; text: string; nofollow: boolean }[]>;
  meta(): Promise<PageMeta>;
  structured(): Promise<StructuredData>;
  product(): Promise<Product | null>;
  business(): Promise<Business | null>;
  /** The elements that a CSS selector matches. */
  select(css: string): Promise<Match[]>;
  /** The records that a schema finds, or none if its `match` does not cover the page. */
  records<Shape = Record<string, unknown>>(schema: SchemaJson): Promise<Shape[]>;
  /** Queues a request to a URL, which may be relative, whatever the scope. There is no need to wait for it. */
  follow(url: string | URL, options?: FollowOptions<Data>): Promise<void>;
  /** Queues the request that a browser would send for a form, with `values` filled in. `css` selects the form, or the button to press. */
  submit(css: string, values?: FormValues, options?: { data?: Data }): Promise<void>;
}
