import type { ComponentChildren, VNode } from 'preact';
import { formatShare, shortUrl, type Tone, toneOf } from '../format.ts';
import { linkToPage } from '../state/route.ts';

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

/** A page can fail with a good status, as a login wall does. Then the cause says more. */
export function Outcome({ status, error }: { status: number | null; error?: string | null }): VNode {
  return error && (status ?? 0) < 400 ? <Badge tone="grave">{error}</Badge> : <Badge tone={toneOf(status)}>{status}</Badge>;
}

/** Opens the URL in the dashboard. It never leads to the site itself. */
export function UrlLink({ url }: { url: string }): VNode {
  return (
    <a class="url" href={linkToPage(url)} title={url}>
      {shortUrl(url)}
    </a>
  );
}

export function PageLink({ url, title }: { url: string; title: string | null }): VNode {
  if (!title) return <UrlLink url={url} />;
  return (
    <a class="named" href={linkToPage(url)} title={url}>
      <bdi>{title}</bdi>
      <span class="url">{shortUrl(url)}</span>
    </a>
  );
}

export function Bar({ part, whole, tone = 'good' }: { part: number; whole: number; tone?: Tone }): VNode {
  return (
    <span class={`bar ${tone}`} role="img" aria-label={formatShare(part, whole)}>
      <i style={{ width: part > 0 ? `max(3px, ${(100 * part) / whole}%)` : 0 }} />
    </span>
  );
}
