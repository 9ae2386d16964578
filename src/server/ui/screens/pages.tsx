import type { VNode } from 'preact';
import type { Overview, PageRow } from '../../shapes.ts';
import { formatMoment, formatSize, shortUrl } from '../format.ts';
import { ChangedPages } from '../page/changed-pages.tsx';
import { WhyDialog } from '../page/why-dialog.tsx';
import { Choices, SearchBox } from '../parts/controls.tsx';
import { show } from '../parts/dialogs.tsx';
import { Icon } from '../parts/icon.tsx';
import { Badge, Outcome, PageLink } from '../parts/labels.tsx';
import { Reload } from '../parts/reload.tsx';
import { Empty, INDEXING } from '../parts/states.tsx';
import { type Column, Table } from '../parts/table.tsx';
import { useList } from '../state/list.ts';
import { linkToPage, linkWith, useRoute } from '../state/route.ts';

interface Match {
  url: string;
  tag?: string;
  title: string | null;
  snippet: string;
  highlights: [number, number][];
}

function noteOn({ detail, error, redirect, duplicateOf, contentType }: PageRow): VNode {
  if (duplicateOf) return <Badge tone="quiet">duplicate</Badge>;
  const note = (error && detail) || (redirect ? `→ ${shortUrl(redirect)}` : (contentType ?? ''));
  return <span title={note}>{note}</span>;
}

const PAGE_COLUMNS: Column<PageRow>[] = [
  { title: 'Status', width: 100, cell: (page) => <Outcome status={page.status} error={page.error} /> },
  { title: 'Page', cell: ({ url, tag = '', title }) => <PageLink url={url} title={title} link={linkToPage(url + tag)} /> },
  { title: 'Note', width: 230, look: 'extra faint', cell: noteOn },
  { title: 'Size', width: 84, look: 'number extra', cell: ({ bytes }) => (bytes === null ? '' : formatSize(bytes)) },
  { title: 'Fetched', width: 124, look: 'number extra faint', cell: ({ fetchedAt }) => formatMoment(fetchedAt) },
];

function Snippet({ snippet, highlights }: Match): VNode {
  const edges = [0, ...highlights.flat(), snippet.length];
  const pieces = edges.slice(1).map((end, i) => snippet.slice(edges[i], end));
  return (
    <p class="snippet" dir="auto">
      {pieces.map((piece, i) => (i % 2 === 1 ? <mark key={edges[i]}>{piece}</mark> : piece))}
    </p>
  );
}

const MATCH_COLUMNS: Column<Match>[] = [
  {
    title: 'Best matches',
    cell: (match) => (
      <>
        <PageLink url={match.url} title={match.title} link={linkToPage(match.url + (match.tag ?? ''))} />
        <Snippet {...match} />
      </>
    ),
  },
];

function AskWhy({ q }: { q: string }): VNode {
  return (
    <button type="button" class="link" onClick={() => show(<WhyDialog typed={q} />)}>
      ask why it was not fetched
    </button>
  );
}

function Matches({ q }: { q: string }): VNode {
  const list = useList<Match>('ui/search', { q });
  const empty = (
    <Empty icon="search" title="No page has those words">
      Try fewer, <a href={linkWith({ mode: 'url' })}>look in the URLs</a>, or <AskWhy q={q} />.
    </Empty>
  );
  return (
    <Table list={list} columns={MATCH_COLUMNS} keyOf={({ url, tag = '' }) => url + tag} rowHeight={96} excuse={INDEXING} empty={empty} />
  );
}

function Latest({ total }: { total: number }): VNode {
  const { q, only, status, error } = useRoute().params;
  const list = useList<PageRow>('ui/pages', { urlContains: q, only, status, error });
  const filtered = Boolean(q || only || status || error);
  const empty = (
    <Empty icon="pages" title={filtered ? 'No page matches' : 'No pages yet'}>
      {q && (
        <>
          If you expected one, <AskWhy q={q} />.
        </>
      )}
    </Empty>
  );
  return <Table list={list} columns={PAGE_COLUMNS} keyOf={({ id }) => String(id)} total={filtered ? undefined : total} empty={empty} />;
}

export function PagesScreen({ crawl: { status: counts } }: { crawl: Overview }): VNode {
  const { q, mode, only, status, error, page } = useRoute().params;
  // Filters know only the stored rows, so with one the text is sought in the URL.
  const byUrl = mode === 'url' || Boolean(only || status || error);
  const unfiltered = { only: undefined, status: undefined, error: undefined, aspect: undefined };
  const modes = [
    { label: 'Text', link: linkWith({ ...unfiltered, mode: undefined }), chosen: !byUrl },
    { label: 'URL', link: linkWith({ mode: 'url' }), chosen: byUrl },
  ];
  const filters = [
    { label: 'All', link: linkWith(unfiltered), chosen: !only && !status && !error },
    { label: 'Errors', link: linkWith({ ...unfiltered, only: 'errors' }), chosen: only === 'errors' },
    { label: 'Duplicates', link: linkWith({ ...unfiltered, only: 'duplicates' }), chosen: only === 'duplicates' },
    { label: 'Changed', link: linkWith({ ...unfiltered, only: 'changed' }), chosen: only === 'changed' },
  ];
  return (
    <div class="screen">
      <header>
        <h1>Pages</h1>
        <Reload status={counts} filters={[q, mode, only, status, error]} />
      </header>
      <div class="toolbar">
        <SearchBox param="q" label={byUrl ? 'Filter by a part of the URL' : 'Search the text of every page'} />
        <Choices name="Search in" look="segments" choices={modes} />
        <Choices name="Filter" look="segments" choices={filters} keyed={!page} />
        {(status || error) && (
          <a class="chip" href={linkWith(unfiltered)} title="Clear this filter">
            {status ? `Status ${status}` : `Cause: ${error}`} <Icon name="close" />
          </a>
        )}
      </div>
      {only === 'changed' ? (
        <ChangedPages />
      ) : q && !byUrl ? (
        <Matches q={q} />
      ) : (
        <Latest total={counts.fetched + counts.failed + counts.assets} />
      )}
    </div>
  );
}
