import type { VNode } from 'preact';
import type { Status } from '../../../store/reader.ts';
import type { Audit, FindingKind, Indexed, Overview, Refused, Slice, Trap } from '../../shapes.ts';
import { formatCount } from '../format.ts';
import { Choices } from '../parts/controls.tsx';
import { Badge } from '../parts/labels.tsx';
import { Reload } from '../parts/reload.tsx';
import { Await, Empty, INDEXING } from '../parts/states.tsx';
import { type Column, Table, urlOf } from '../parts/table.tsx';
import { byCause, Tally, totalOf } from '../parts/tally.tsx';
import { AuditSummary } from '../problems/audit.tsx';
import { Findings, TAB_OF, urlColumn } from '../problems/findings.tsx';
import { meaningOf } from '../reasons.ts';
import type { Remote } from '../state/client.ts';
import { useReloaded } from '../state/edition.ts';
import { useList } from '../state/list.ts';
import { linkTo, linkWith, useRoute } from '../state/route.ts';

interface TabProps {
  status: Status;
  audit: Remote<Audit & Indexed>;
}

interface Tab {
  id: string;
  label: string;
  about: string;
  /** Undefined while it is not known. */
  count(props: TabProps & { traps?: number }): number | undefined;
  View(props: TabProps): VNode;
}

const findingsCounted = ({ value }: TabProps['audit'], kind?: FindingKind): number | undefined =>
  value?.topics.filter((topic) => topic.kind === (kind ?? topic.kind)).reduce((sum, { count }) => sum + count, 0);

/** Its count and its list come from the same report. */
function findingsTab(kind: FindingKind, label: string, about: string): Tab {
  return {
    ...{ id: TAB_OF[kind], label, about },
    count: ({ audit }) => findingsCounted(audit, kind),
    View: ({ audit }) => <Findings kind={kind} audit={audit.value} />,
  };
}

function Errors({ status }: TabProps): VNode {
  const causes = byCause(status);
  return <section class="card">{causes.length > 0 ? <Tally of={causes} explained /> : <Empty title="No errors" />}</section>;
}

const whyColumn: Column<Refused> = {
  title: 'Why',
  look: 'faint wrapped',
  cell: ({ detail, reason }) => <p title={detail ?? ''}>{detail ?? meaningOf(reason ?? '')}</p>,
};

function Traps(): VNode {
  const list = useList<Trap>('ui/traps', {});
  const counted: Column<Trap> = { title: 'URLs left out', width: 120, look: 'number', cell: ({ count }) => formatCount(count) };
  return <Table list={list} columns={[urlColumn('Such as'), whyColumn, counted]} keyOf={urlOf} empty={<Empty title="No traps" />} />;
}

function Skipped({ status }: TabProps): VNode {
  const { reason } = useRoute().params;
  const list = useList<Refused>('ui/skipped', { reason });
  const reasons = Object.entries(status.skippedBy);
  const choices = [
    { label: 'All', link: linkWith({ reason: undefined }), chosen: !reason },
    ...reasons.map(([label, count]) => ({ label, count, link: linkWith({ reason: label }), chosen: label === reason })),
  ];
  const reasonColumn: Column<Refused> = {
    title: 'Reason',
    width: 110,
    look: 'spare',
    cell: (row) => <Badge tone="quiet">{row.reason}</Badge>,
  };
  return (
    <>
      {reasons.length > 1 && <Choices name="Reason" look="segments" choices={choices} />}
      <Table
        list={list}
        columns={[reasonColumn, urlColumn('URL'), whyColumn]}
        keyOf={urlOf}
        empty={<Empty title="Nothing was skipped" />}
      />
    </>
  );
}

const TABS: Tab[] = [
  {
    id: 'errors',
    label: 'Errors',
    about: 'Pages that failed or were refused, by cause. Open one to see its pages.',
    count: ({ status }) => totalOf(byCause(status)),
    View: Errors,
  },
  {
    id: 'audit',
    label: 'Audit',
    about: 'All that an audit of this crawl finds. Open a line to see where.',
    count: ({ audit }) => findingsCounted(audit),
    View: ({ audit }) => (
      <Await remote={audit} excuse={INDEXING}>
        {(found) => <AuditSummary {...found} />}
      </Await>
    ),
  },
  findingsTab('broken', 'Broken links', 'The most linked come first. Links that leave the scope are tried only with --check-links.'),
  findingsTab('unverified', 'Unverified', 'Links whose site turned the crawler away, and links that were not checked.'),
  findingsTab('pages', 'Markup', 'Titles, descriptions, headings, alt texts and canonical URLs that are missing, repeated or wrong.'),
  {
    id: 'traps',
    label: 'Traps',
    about: 'Where the crawl stopped following links that brought nothing new. --priority exempts a pattern.',
    count: ({ traps }) => traps,
    View: Traps,
  },
  findingsTab('duplicates', 'Duplicates', 'Pages that the site still leads to, with the same or nearly the same main content.'),
  findingsTab('redirects', 'Redirect chains', 'URLs that take two redirects or more, or never arrive.'),
  findingsTab('orphans', 'Unlinked', 'Pages that a sitemap or a feed lists, and that no page links to.'),
  { id: 'skipped', label: 'Skipped', about: 'URLs that a rule kept out.', count: ({ status }) => status.skipped, View: Skipped },
];

export function ProblemsScreen({ crawl: { status } }: { crawl: Overview }): VNode {
  const { tab, page } = useRoute().params;
  const current = TABS.find(({ id }) => id === tab) ?? TABS[0];
  // A tab's list is read when the tab is opened, and so the counts are read again with it.
  const audit = useReloaded<Audit & Indexed>('ui/audit', {}, current.id);
  const traps = useReloaded<Slice<Trap>>('ui/traps', {}, current.id).value?.rows.length;
  const choices = TABS.map(({ id, label, count }) => ({
    label,
    count: count({ status, audit, traps }),
    link: linkTo('problems', { tab: id }),
    chosen: id === current.id,
  }));
  return (
    <div class="screen">
      <header>
        <h1>Problems</h1>
        <Reload status={status} filters={[tab]} />
      </header>
      <Choices name="Kind of problem" look="tabs" choices={choices} keyed={!page} />
      <p class="faint">{current.about}</p>
      <current.View status={status} audit={audit} />
    </div>
  );
}
