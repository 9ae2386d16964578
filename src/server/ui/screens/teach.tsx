import type { VNode } from 'preact';
import type { ShownPage } from '../../lesson-shapes.ts';
import type { PageRow } from '../../shapes.ts';
import { DownloadButton } from '../download/button.tsx';
import { saveText } from '../download/jobs.ts';
import { formatSize } from '../format.ts';
import { SearchBox } from '../parts/controls.tsx';
import { PageLink } from '../parts/labels.tsx';
import { Empty } from '../parts/states.tsx';
import { type Column, Table, urlOf } from '../parts/table.tsx';
import { useReloaded } from '../state/edition.ts';
import { useList } from '../state/list.ts';
import { linkTo, useRoute } from '../state/route.ts';
import { useShared } from '../state/shared.ts';
import { lesson, useLearning } from '../teach/lesson.ts';
import { Workbench } from '../teach/workbench.tsx';

const COLUMNS: Column<PageRow>[] = [
  { title: 'Page', cell: ({ url, title }) => <PageLink url={url} title={title} link={linkTo('teach', { url })} /> },
  { title: 'Size', width: 84, look: 'number extra', cell: ({ bytes }) => formatSize(bytes ?? 0) },
];

function PageChooser(): VNode {
  const { q } = useRoute().params;
  const list = useList<PageRow>('ui/pages', { urlContains: q, only: 'html' });
  const { fields } = useShared(lesson);
  return (
    <div class="screen">
      <header>
        <h1>Teach</h1>
        {fields.length > 0 ? (
          <a class="button" href={linkTo('teach', { url: fields[0].marks[0].url })}>
            Back to the lesson
          </a>
        ) : (
          <span />
        )}
      </header>
      <p class="faint">Open a page that has what you want, such as a product or a list of them, and point at its values.</p>
      <div class="toolbar">
        <SearchBox param="q" label="Filter by a part of the URL" />
      </div>
      <Table list={list} columns={COLUMNS} keyOf={urlOf} empty={<Empty icon="pages" title={q ? 'No page matches' : 'No pages yet'} />} />
    </div>
  );
}

function Teaching({ url }: { url: string }): VNode {
  const shown = useReloaded<ShownPage>('ui/teach/page', { url });
  const taught = useShared(lesson);
  const learning = useLearning(taught, shown.value);
  // What is taken away is never a step behind what was taught.
  const schema = (learning.isCurrent && learning.learnt?.schema) || undefined;
  return (
    <div class="screen teach">
      <header>
        <h1>Teach</h1>
        <div class="toolbar">
          <button type="button" disabled={!schema} onClick={() => schema && saveText('schema.json', schema)}>
            Save the schema
          </button>
          <DownloadButton
            label="Download the table"
            look="primary"
            order={schema ? { export: 'records', options: { schema } } : undefined}
          />
        </div>
      </header>
      <Workbench url={shown.value?.url ?? url} {...{ shown, taught, learning }} />
    </div>
  );
}

export function TeachScreen(): VNode {
  const { url } = useRoute().params;
  return url ? <Teaching url={url} /> : <PageChooser />;
}
