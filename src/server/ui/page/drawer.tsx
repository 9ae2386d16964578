// All that is known of one URL, beside whichever screen led to it.
import type { VNode } from 'preact';
import type { PageContent, PageRow } from '../../shapes.ts';
import { formatMoment, formatSize } from '../format.ts';
import { Choices } from '../parts/controls.tsx';
import { Icon } from '../parts/icon.tsx';
import { Badge, Outcome } from '../parts/labels.tsx';
import { Await } from '../parts/states.tsx';
import { useRemote } from '../state/client.ts';
import { useKeys } from '../state/keys.ts';
import { go, linkWith, useRoute, withQuery } from '../state/route.ts';
import { Fields } from './fields.tsx';
import { Content } from './markdown.tsx';
import { Neighbours } from './neighbours.tsx';
import { Trail, type Why } from './trail.tsx';

function Versions({ versions, shown }: { versions: PageRow[]; shown: PageRow }): VNode {
  return (
    <ol class="versions">
      {versions.map(({ id, status, error, fetchedAt, change, bytes, title }) => (
        <li key={id}>
          <a href={linkWith({ version: id, view: 'markdown' })} aria-current={id === shown.id}>
            <Outcome status={status} error={error} />
            <time>{formatMoment(fetchedAt)}</time>
            <Badge tone="quiet">{change}</Badge>
            <bdi>{title}</bdi>
            <span class="faint">{bytes !== null && formatSize(bytes)}</span>
          </a>
        </li>
      ))}
    </ol>
  );
}

function Details({ why, versions }: { why: Why; versions: PageRow[] }): VNode {
  const { view, version } = useRoute().params;
  const shown = versions.find(({ id }) => String(id) === version) ?? versions.at(0);
  const tabs = shown ? [...(shown.status === null ? [] : ['Markdown']), 'Why', 'Links', 'Fields', 'Versions'] : ['Why', 'Links'];
  const current = tabs.find((tab) => tab.toLowerCase() === view) ?? (shown && !shown.error && !shown.redirect ? tabs[0] : 'Why');
  const content = useRemote<PageContent>(
    shown && (current === 'Markdown' || current === 'Fields') ? withQuery('ui/content', { url: why.url, version: shown.id }) : null,
  );
  const choices = tabs.map((label) => ({
    label,
    link: linkWith({ view: label.toLowerCase() }),
    chosen: label === current,
    count: label === 'Versions' ? versions.length : 0,
  }));
  return (
    <>
      <header>
        <h2 dir="auto">{shown?.title || new URL(why.url).pathname}</h2>
        <a class="url" href={why.url} target="_blank" rel="noreferrer" title="Open the live page">
          {why.url} <Icon name="outside" />
        </a>
        <p class="facts">
          {shown ? <Outcome status={shown.status} error={shown.error} /> : <Badge tone="quiet">{why.state}</Badge>}
          {shown && shown !== versions[0] && <Badge tone="warn">an older version</Badge>}
          {shown &&
            [shown.contentType, shown.bytes !== null && formatSize(shown.bytes), `depth ${why.depth}`, formatMoment(shown.fetchedAt)]
              .filter(Boolean)
              .join(' · ')}
        </p>
      </header>
      <Choices name="About this page" look="tabs" choices={choices} keyed />
      <div class="body" key={current}>
        {current === 'Markdown' && <Await remote={content}>{(value) => <Content {...value} />}</Await>}
        {current === 'Fields' && <Await remote={content}>{({ fields }) => <Fields of={fields} />}</Await>}
        {current === 'Why' && <Trail why={why} page={versions.at(0)} />}
        {current === 'Links' && <Neighbours url={why.url} />}
        {current === 'Versions' && shown && <Versions versions={versions} shown={shown} />}
      </div>
    </>
  );
}

export function Drawer({ url }: { url: string }): VNode {
  const why = useRemote<Why>(withQuery('api/why', { url }));
  const versions = useRemote<PageRow[]>(why.value ? withQuery('ui/versions', { url: why.value.url }) : null);
  const closed = linkWith({ page: undefined, version: undefined, view: undefined });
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
