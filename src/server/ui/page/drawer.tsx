// All that is known of one URL, beside whichever screen led to it.
import type { VNode } from 'preact';
import { readableUrl } from '../../../url/readable.ts';
import type { PageContent, PageRow } from '../../shapes.ts';
import { formatMoment, formatSize } from '../format.ts';
import { Choices } from '../parts/controls.tsx';
import { Icon } from '../parts/icon.tsx';
import { Address, Badge, Outcome } from '../parts/labels.tsx';
import { Await } from '../parts/states.tsx';
import { PageFindings } from '../problems/findings.tsx';
import { useRemote } from '../state/client.ts';
import { useReloaded } from '../state/edition.ts';
import { useKeys } from '../state/keys.ts';
import { usePlace } from '../state/place.ts';
import { go, linkTo, linkWith, useRoute, withQuery } from '../state/route.ts';
import { Changes } from './changes.tsx';
import { Fields } from './fields.tsx';
import { Content, headingFor } from './markdown.tsx';
import { Neighbours } from './neighbours.tsx';
import { Trail, type Why } from './trail.tsx';

function Versions({ versions, shown }: { versions: PageRow[]; shown: PageRow }): VNode {
  return (
    <ol class="versions">
      {versions.map(({ id, status, error, fetchedAt, change, bytes, title }, i) => (
        <li key={id}>
          <a href={linkWith({ version: id, view: 'markdown' })} aria-current={id === shown.id}>
            <Outcome status={status} error={error} />
            <time>{formatMoment(fetchedAt)}</time>
            <Badge tone="quiet">{change}</Badge>
            <bdi>{title}</bdi>
            <span class="faint">{bytes !== null && formatSize(bytes)}</span>
          </a>
          {i + 1 < versions.length && <a href={linkWith({ version: id, view: 'changes' })}>What changed</a>}
        </li>
      ))}
    </ol>
  );
}

function tabsFor(shown: PageRow | undefined, versions: PageRow[]): string[] {
  if (!shown) return ['Why', 'Links', 'Findings'];
  const past = versions.length > 1 ? ['Changes', 'Versions'] : ['Versions'];
  return [...(shown.status === null ? [] : ['Markdown']), 'Why', 'Links', 'Findings', 'Fields', ...past];
}

function Heading({ why, shown, isOlder }: { why: Why; shown: PageRow | undefined; isOlder: boolean }): VNode {
  const facts = shown && [
    shown.contentType,
    shown.bytes !== null && formatSize(shown.bytes),
    `depth ${why.depth}`,
    formatMoment(shown.fetchedAt),
  ];
  return (
    <header>
      <h2 dir="auto">{shown?.title || readableUrl(new URL(why.url).pathname)}</h2>
      <a class="url" href={why.url} target="_blank" rel="noreferrer" title="Open the live page">
        <Address url={why.url} /> <Icon name="outside" />
      </a>
      <p class="facts">
        {shown ? <Outcome status={shown.status} error={shown.error} /> : <Badge tone="quiet">{why.state}</Badge>}
        {isOlder && <Badge tone="warn">an older version</Badge>}
        {facts?.filter(Boolean).join(' · ')}
        {shown?.status === 200 && shown.contentType?.includes('html') && (
          <a class="teach-link" href={linkTo('teach', { url: why.url })}>
            <Icon name="teach" /> Teach
          </a>
        )}
      </p>
    </header>
  );
}

function Details({ why, versions }: { why: Why; versions: PageRow[] }): VNode {
  const { view, version, section } = useRoute().params;
  const { url } = why;
  const shown = versions.find(({ id }) => String(id) === version) ?? versions.at(0);
  const tabs = tabsFor(shown, versions);
  const current = tabs.find((tab) => tab.toLowerCase() === view) ?? (shown && !shown.error && !shown.redirect ? tabs[0] : 'Why');
  const needsContent = shown && (current === 'Markdown' || current === 'Fields');
  const content = useRemote<PageContent>(needsContent ? withQuery('ui/content', { url, version: shown.id }) : null);
  const body = usePlace<HTMLDivElement>([url, shown?.id, current, section].join(' '), !needsContent || Boolean(content.value), (within) =>
    section && content.value ? headingFor(section, content.value, within) : undefined,
  );
  const choices = tabs.map((label) => ({
    label,
    link: linkWith({ view: label.toLowerCase(), section: undefined }),
    chosen: label === current,
    count: label === 'Versions' ? versions.length : undefined,
  }));
  return (
    <>
      <Heading why={why} shown={shown} isOlder={shown !== versions.at(0)} />
      <Choices name="About this page" look="tabs" choices={choices} keyed />
      <div class="body" key={current} ref={body}>
        {current === 'Markdown' && <Await remote={content}>{(value) => <Content {...value} />}</Await>}
        {current === 'Fields' && <Await remote={content}>{({ fields }) => <Fields of={fields} />}</Await>}
        {current === 'Why' && <Trail why={why} page={versions.at(0)} />}
        {current === 'Links' && <Neighbours url={url} />}
        {current === 'Findings' && <PageFindings url={url} />}
        {current === 'Changes' && shown && <Changes url={url} version={shown.id} />}
        {current === 'Versions' && shown && <Versions versions={versions} shown={shown} />}
      </div>
    </>
  );
}

export function Drawer({ url }: { url: string }): VNode {
  const why = useReloaded<Why>('api/why', { url });
  const versions = useReloaded<PageRow[]>(why.value ? 'ui/versions' : null, { url: why.value?.url });
  const closed = linkWith({ page: undefined, version: undefined, view: undefined, section: undefined, links: undefined });
  useKeys({ Escape: () => go(closed) });
  return (
    <aside class="drawer" aria-label="Page">
      <a class="close" href={closed} aria-label="Close">
        <kbd>Esc</kbd>
        <Icon name="close" />
      </a>
      <Await remote={why}>{(known) => <Await remote={versions}>{(all) => <Details why={known} versions={all} />}</Await>}</Await>
    </aside>
  );
}
