// The audit's findings: those of one kind, all the places of one of them, and those of one page.
import type { VNode } from 'preact';
import { readableUrl } from '../../../url/readable.ts';
import type { Audit, Finding, FindingKind, FindingPlace } from '../../shapes.ts';
import { formatCount, plural, shortUrl } from '../format.ts';
import { Choices } from '../parts/controls.tsx';
import { Icon } from '../parts/icon.tsx';
import { Address, Badge, Outcome, UrlLink } from '../parts/labels.tsx';
import { Empty, INDEXING } from '../parts/states.tsx';
import { type Column, Table } from '../parts/table.tsx';
import { useList } from '../state/list.ts';
import { linkTo, linkToPage, linkWith, useRoute } from '../state/route.ts';

export const TAB_OF: Record<FindingKind, string> = {
  broken: 'broken',
  unverified: 'unverified',
  pages: 'markup',
  redirects: 'redirects',
  duplicates: 'duplicates',
  orphans: 'orphans',
};

/** The lines of a row. The last gives way to "and 17 more". */
const LINES = 3;

export const urlColumn = (title: string): Column<{ url: string }> => ({ title, look: 'folded', cell: ({ url }) => <UrlLink url={url} /> });

const linkToPlaces = ({ kind, topic, url }: Finding): string => linkTo('problems', { tab: TAB_OF[kind], topic, of: url });
/** A page may have several problems. */
const nameOf = ({ topic, url, detail }: Finding): string => `${topic} ${url} ${detail}`;

/** An address that is malformed is no page, so it opens the pages that hold it. */
function Subject(finding: Finding): VNode {
  const { topic, url } = finding;
  return <UrlLink url={url} link={topic === 'malformed' ? linkToPlaces(finding) : linkToPage(url.split('#')[0])} />;
}

/** Pages on the finding's own host go by their paths, which is the part that a narrow column would cut off. */
function Related(finding: Finding): VNode {
  const origin = URL.parse(finding.url)?.origin;
  const { first, total } = finding.related;
  const shown = first.slice(0, total > LINES ? LINES - 1 : LINES);
  return (
    <div class="lines">
      {shown.map((url) => (
        <a key={url} class="url" href={linkToPage(url)} title={url}>
          <Address url={url.startsWith(`${origin}/`) ? url.slice(origin?.length) : url} />
        </a>
      ))}
      {total > shown.length && (
        <a class="more" href={linkToPlaces(finding)}>
          and {formatCount(total - shown.length)} more
        </a>
      )}
    </div>
  );
}

function Cause({ topic, status, error }: Finding): VNode {
  const isLink = topic === 'broken' || topic === 'unverified';
  return isLink ? <Outcome status={status} error={error} /> : <Badge tone="quiet">{error ?? topic}</Badge>;
}

/** Where room is short the count goes, and the pages stay. */
function columnsFor(subject: string, counted: string, related: string): Column<Finding>[] {
  const count = (finding: Finding): VNode => (
    <a class="more" href={linkToPlaces(finding)}>
      {finding.error === 'loop' ? 'loop' : formatCount(finding.related.total)}
    </a>
  );
  return [
    { title: subject, look: 'broken', cell: (finding) => <Subject {...finding} /> },
    { title: counted, width: 84, look: 'number extra', cell: count },
    { title: related, cell: (finding) => <Related {...finding} /> },
  ];
}

const LINK_COLUMNS: Column<Finding>[] = [
  { title: 'Cause', width: 116, cell: (finding) => <Cause {...finding} /> },
  ...columnsFor('Link', 'Held by', 'Pages that hold it'),
];

const PAGE_COLUMNS: Column<Finding>[] = [
  { title: 'Problem', width: 176, cell: (finding) => <Cause {...finding} /> },
  urlColumn('Page'),
  { title: 'Detail', look: 'extra faint', cell: ({ detail }) => <bdi title={detail ?? ''}>{readableUrl(detail ?? '')}</bdi> },
];

const LISTS: Record<FindingKind, { none: string; columns: Column<Finding>[]; rowHeight: number }> = {
  broken: { none: 'No broken links', columns: LINK_COLUMNS, rowHeight: 68 },
  unverified: { none: 'No unverified links', columns: LINK_COLUMNS, rowHeight: 68 },
  pages: { none: 'No problems in the markup', columns: PAGE_COLUMNS, rowHeight: 40 },
  duplicates: { none: 'No duplicates', columns: columnsFor('Original', 'Copies', 'Found at'), rowHeight: 68 },
  redirects: { none: 'No redirect chains', columns: columnsFor('Start', 'Hops', 'Through'), rowHeight: 68 },
  orphans: { none: 'No unlinked pages', columns: [urlColumn('Page')], rowHeight: 40 },
};

const PLACE_COLUMNS: Column<FindingPlace>[] = [
  { title: 'Page', cell: ({ page, url }) => <UrlLink url={page ?? url} /> },
  {
    title: 'As it is written there',
    cell: ({ href, text }) => (
      <div class="stacked">
        <bdi>{text}</bdi>
        <span class="url">{href}</span>
      </div>
    ),
  },
];

function Places({ kind, topic, url }: { kind: FindingKind; topic?: string; url: string }): VNode {
  const list = useList<FindingPlace>('ui/places', { kind, topic, url });
  const columns = kind === 'broken' || kind === 'unverified' ? PLACE_COLUMNS : PLACE_COLUMNS.slice(0, 1);
  const keyOf = (place: FindingPlace): string => String(list.value.rows.indexOf(place));
  return (
    <>
      <a class="chip subject" href={linkWith({ of: undefined, topic: undefined })} title="Back to all">
        <span>
          <Address url={url} />
        </span>
        <Icon name="close" />
      </a>
      <Table
        list={list}
        columns={columns}
        keyOf={keyOf}
        excuse={INDEXING}
        empty={<Empty title={`${shortUrl(url)} is no longer a finding`} />}
      />
    </>
  );
}

function OfKind({ kind, topic }: { kind: FindingKind; topic?: string }): VNode {
  const params = { kind, topic };
  const list = useList<Finding>('ui/findings', params);
  const { none, ...layout } = LISTS[kind];
  return (
    <Table
      list={list}
      {...layout}
      keyOf={nameOf}
      excuse={INDEXING}
      empty={<Empty title={none} />}
      download={{ path: 'ui/places', params }}
    />
  );
}

export function Findings({ kind, audit }: { kind: FindingKind; audit: Audit | undefined }): VNode {
  const { topic, of: url } = useRoute().params;
  if (url) return <Places kind={kind} topic={topic} url={url} />;
  const topics = audit?.topics.filter((one) => one.kind === kind && (one.count > 0 || one.topic === topic)) ?? [];
  const choices = [
    { label: 'All', link: linkWith({ topic: undefined }), chosen: !topic },
    ...topics.map(({ topic: label, count }) => ({ label, count, link: linkWith({ topic: label }), chosen: label === topic })),
  ];
  return (
    <>
      {topics.length > 1 && <Choices name="Topic" look="segments" choices={choices} />}
      <OfKind kind={kind} topic={topic} />
    </>
  );
}

function describe(finding: Finding, open: string): VNode {
  const { kind, url, detail, related } = finding;
  if (kind === 'pages' || kind === 'orphans') return <bdi title={detail ?? ''}>{readableUrl(detail ?? 'This page')}</bdi>;
  if (url !== open) return <Subject {...finding} />;
  const noun = { broken: 'page', unverified: 'page', redirects: 'hop', duplicates: 'other page' }[kind];
  return (
    <a class="more" href={linkToPlaces(finding)}>
      This URL, {noun === 'page' ? 'held by' : 'with'} {plural(related.total, noun)}
    </a>
  );
}

export function PageFindings({ url }: { url: string }): VNode {
  const list = useList<Finding>('ui/faults', { url });
  const columns: Column<Finding>[] = [PAGE_COLUMNS[0], { title: 'About', cell: (finding) => describe(finding, url) }];
  const empty = <Empty title="The audit finds nothing amiss here" />;
  return (
    <div class="panes">
      <Table list={list} columns={columns} keyOf={nameOf} rowHeight={40} excuse={INDEXING} empty={empty} download={null} />
    </div>
  );
}
