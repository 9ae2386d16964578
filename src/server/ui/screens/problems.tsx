import type { VNode } from 'preact';
import type { Status } from '../../../store/reader.ts';
import type { Finding, FindingKind, Overview, Refused, Trap } from '../../shapes.ts';
import { formatCount } from '../format.ts';
import { Choices } from '../parts/controls.tsx';
import { Badge, Outcome, UrlLink } from '../parts/labels.tsx';
import { useReload } from '../parts/reload.tsx';
import { Empty, INDEXING } from '../parts/states.tsx';
import { type Column, Table, urlOf } from '../parts/table.tsx';
import { byCause, Tally, totalOf } from '../parts/tally.tsx';
import { meaningOf } from '../reasons.ts';
import { useList } from '../state/list.ts';
import { linkTo, linkWith, useRoute } from '../state/route.ts';

interface TabProps {
  status: Status;
  edition: number;
}

const urlColumn = (title: string): Column<{ url: string }> => ({ title, cell: ({ url }) => <UrlLink url={url} /> });
const outcomeColumn: Column<Finding> = {
  title: 'Cause',
  width: 110,
  cell: ({ status, error }) => <Outcome status={status} error={error} />,
};

function relatedColumns(counted: string, title: string): Column<Finding>[] {
  const list = ({ related }: Finding): VNode => (
    <div class="lines">
      {related.first.map((url) => (
        <UrlLink key={url} url={url} />
      ))}
    </div>
  );
  return [
    {
      title: counted,
      width: 96,
      look: 'number',
      cell: ({ related, error }) => (error === 'loop' && counted === 'Hops' ? error : formatCount(related.total)),
    },
    { title, look: 'extra', cell: list },
  ];
}

const pageColumns: Column<Finding>[] = [
  { title: 'Problem', width: 180, cell: ({ error }) => <Badge tone="quiet">{error}</Badge> },
  urlColumn('Page'),
  { title: 'Detail', look: 'extra faint', cell: ({ related }) => <bdi title={related.first[0]}>{related.first[0]}</bdi> },
];

/** A page may have several problems. */
const nameOf = ({ url, error, related }: Finding): string => `${url} ${error} ${related.first[0]}`;

function findings(kind: FindingKind, none: string, columns: Column<Finding>[]): (props: TabProps) => VNode {
  return function Findings({ edition }) {
    const list = useList<Finding>('ui/findings', { kind }, { edition });
    const rowHeight = columns.length > 1 && kind !== 'pages' ? 68 : 40;
    return <Table list={list} columns={columns} keyOf={nameOf} rowHeight={rowHeight} excuse={INDEXING} empty={<Empty title={none} />} />;
  };
}

function Errors({ status }: TabProps): VNode {
  const causes = byCause(status);
  return <section class="card">{causes.length > 0 ? <Tally of={causes} explained /> : <Empty title="No errors" />}</section>;
}

const whyColumn: Column<Refused> = {
  title: 'Why',
  look: 'extra faint wrapped',
  cell: ({ detail, reason }) => <p title={detail ?? ''}>{detail ?? meaningOf(reason ?? '')}</p>,
};

function Traps({ edition }: TabProps): VNode {
  const list = useList<Trap>('ui/traps', {}, { edition });
  const counted: Column<Trap> = { title: 'URLs left out', width: 120, look: 'number', cell: ({ count }) => formatCount(count) };
  return <Table list={list} columns={[urlColumn('Such as'), whyColumn, counted]} keyOf={urlOf} empty={<Empty title="No traps" />} />;
}

function Skipped({ status, edition }: TabProps): VNode {
  const { reason } = useRoute().params;
  const list = useList<Refused>('ui/skipped', { reason }, { edition });
  const reasons = Object.entries(status.skippedBy);
  const choices = [
    { label: 'All', link: linkWith({ reason: undefined }), chosen: !reason },
    ...reasons.map(([label, count]) => ({ label, count, link: linkWith({ reason: label }), chosen: label === reason })),
  ];
  const reasonColumn: Column<Refused> = { title: 'Reason', width: 110, cell: (row) => <Badge tone="quiet">{row.reason}</Badge> };
  return (
    <>
      {reasons.length > 1 && <Choices name="Reason" look="segments" choices={choices} />}
      <Table
        list={list}
        columns={[reasonColumn, urlColumn('URL'), whyColumn]}
        keyOf={urlOf}
        total={reason ? status.skippedBy[reason] : status.skipped}
        empty={<Empty title="Nothing was skipped" />}
      />
    </>
  );
}

const TABS: { id: string; label: string; about: string; count?(status: Status): number; View(props: TabProps): VNode }[] = [
  {
    id: 'errors',
    label: 'Errors',
    about: 'Pages that failed or were refused, by cause. Open one to see its pages.',
    count: (status) => totalOf(byCause(status)),
    View: Errors,
  },
  {
    id: 'broken',
    label: 'Broken links',
    about: 'The most linked come first. Links that leave the scope are tried only with --check-links.',
    View: findings('broken', 'No broken links', [outcomeColumn, urlColumn('Link'), ...relatedColumns('Held by', 'Pages that hold it')]),
  },
  {
    id: 'unverified',
    label: 'Unverified',
    about: 'Links whose site turned the crawler away, and links that were not checked.',
    View: findings('unverified', 'No unverified links', [
      outcomeColumn,
      urlColumn('Link'),
      ...relatedColumns('Held by', 'Pages that hold it'),
    ]),
  },
  {
    id: 'markup',
    label: 'Markup',
    about: 'Titles, descriptions, headings, alt texts and canonical URLs that are missing, repeated or wrong.',
    View: findings('pages', 'No problems in the markup', pageColumns),
  },
  {
    id: 'traps',
    label: 'Traps',
    about: 'Where the crawl stopped following links that brought nothing new. --priority exempts a pattern.',
    count: (status) => status.skippedBy.trap ?? 0,
    View: Traps,
  },
  {
    id: 'duplicates',
    label: 'Duplicates',
    about: 'Pages with the same or nearly the same main content. Exports leave the copies out with --unique.',
    count: (status) => status.duplicates,
    View: findings('duplicates', 'No duplicates', [urlColumn('Original'), ...relatedColumns('Copies', 'Found at')]),
  },
  {
    id: 'redirects',
    label: 'Redirect chains',
    about: 'URLs that take two redirects or more, or never arrive.',
    View: findings('redirects', 'No redirect chains', [urlColumn('Start'), ...relatedColumns('Hops', 'Through')]),
  },
  {
    id: 'orphans',
    label: 'Unlinked',
    about: 'Pages that a sitemap or a feed lists, and that no page links to.',
    View: findings('orphans', 'No unlinked pages', [urlColumn('Page')]),
  },
  { id: 'skipped', label: 'Skipped', about: 'URLs that a rule kept out.', count: (status) => status.skipped, View: Skipped },
];

export function ProblemsScreen({ crawl: { status } }: { crawl: Overview }): VNode {
  const { tab, page } = useRoute().params;
  const { edition, button } = useReload(status, [tab]);
  const current = TABS.find(({ id }) => id === tab) ?? TABS[0];
  const choices = TABS.map(({ id, label, count }) => ({
    label,
    count: count?.(status),
    link: linkTo('problems', { tab: id }),
    chosen: id === current.id,
  }));
  return (
    <div class="screen">
      <header>
        <h1>Problems</h1>
        {button}
      </header>
      <Choices name="Kind of problem" look="tabs" choices={choices} keyed={!page} />
      <p class="faint">{current.about}</p>
      <current.View status={status} edition={edition} />
    </div>
  );
}
