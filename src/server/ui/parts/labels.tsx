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

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u;

/** A URL's parts keep their order from left to right, whichever way each of them runs. */
export function Address({ url }: { url: string }): VNode {
  const text = shortUrl(url);
  if (!RIGHT_TO_LEFT.test(text)) return <>{text}</>;
  return <>{text.split(/([/?&=#])/).map((part, i) => (i % 2 === 0 ? <bdi key={i}>{part}</bdi> : part))}</>;
}

/** Opens the URL in the dashboard. It never leads to the site itself. */
export function UrlLink({ url, link = linkToPage(url) }: { url: string; link?: string }): VNode {
  return (
    <a class="url" href={link} title={url}>
      <Address url={url} />
    </a>
  );
}

export function PageLink({ url, title, link = linkToPage(url) }: { url: string; title: string | null; link?: string }): VNode {
  if (!title) return <UrlLink url={url} link={link} />;
  return (
    <a class="named" href={link} title={url}>
      <bdi>{title}</bdi>
      <span class="url">
        <Address url={url} />
      </span>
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
