// The pages that have changed, filtered by what about them did.
import type { VNode } from 'preact';
import type { ChangedPage } from '../../shapes.ts';
import { formatMoment } from '../format.ts';
import { Choices } from '../parts/controls.tsx';
import { Badge, PageLink } from '../parts/labels.tsx';
import { Empty, INDEXING } from '../parts/states.tsx';
import { type Column, Table } from '../parts/table.tsx';
import { useReloaded } from '../state/edition.ts';
import { useList } from '../state/list.ts';
import { linkToPage, linkWith, useRoute } from '../state/route.ts';
import { New, Old } from './changes.tsx';

const VALUES_SHOWN = 3;
const LONGEST_SHOWN = 120;

function Values({ change, values }: ChangedPage): VNode {
  if (change !== 'changed') return <Badge tone={change === 'new' ? 'good' : 'warn'}>{change}</Badge>;
  // A price says something at a glance, and a piece of a long text does not.
  const brief = values.filter((value) => `${value.old}${value.new}`.length <= LONGEST_SHOWN);
  const shown = brief.slice(0, brief.length === values.length && brief.length <= VALUES_SHOWN ? VALUES_SHOWN : VALUES_SHOWN - 1);
  const others = values.filter((value) => !shown.includes(value)).map(({ field }) => field);
  return (
    <div class="lines brief">
      {shown.map((value) => (
        <span key={value.field}>
          <span class="faint">{value.field}</span> <Old {...value} /> → <New {...value} />
        </span>
      ))}
      {others.length > 0 && <span class="faint">{others.join(', ')}</span>}
    </div>
  );
}

const COLUMNS: Column<ChangedPage>[] = [
  { title: 'Page', cell: ({ url, title }) => <PageLink url={url} title={title} link={linkToPage(url, { view: 'changes' })} /> },
  { title: 'Last change', look: 'change', cell: (page) => <Values {...page} /> },
  { title: 'Seen', width: 124, look: 'number extra faint', cell: ({ at }) => formatMoment(at) },
];

export function ChangedPages(): VNode {
  const { q, aspect } = useRoute().params;
  const params = { urlContains: q, aspect };
  const list = useList<ChangedPage>('ui/changed', params);
  const aspects = useReloaded<[string, number][]>('ui/aspects', {}, aspect).value ?? [];
  const choices = [
    { label: 'Anything', link: linkWith({ aspect: undefined }), chosen: !aspect },
    ...aspects.map(([label, count]) => ({ label, count, link: linkWith({ aspect: label }), chosen: label === aspect })),
  ];
  const empty = (
    <Empty icon="pages" title={q || aspect ? 'No page matches' : 'No page has changed'}>
      Changes are found when a crawl is refreshed.
    </Empty>
  );
  return (
    <>
      {aspects.length > 0 && <Choices name="What changed" look="segments" choices={choices} />}
      <Table
        list={list}
        columns={COLUMNS}
        keyOf={({ url, at }) => `${url} ${at}`}
        rowHeight={68}
        excuse={INDEXING}
        empty={empty}
        download={{ path: 'ui/changes', params }}
      />
    </>
  );
}
