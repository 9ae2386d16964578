import type { VNode } from 'preact';
import type { HostSummary } from '../../control/shapes.ts';
import type { Overview } from '../../shapes.ts';
import { AddDialog } from '../control/add-dialog.tsx';
import { delayOf, stateOf } from '../control/host-state.ts';
import { RemoveDialog, RulesDialog } from '../control/rules.tsx';
import { formatBrief, formatCount, formatDuration, shortUrl } from '../format.ts';
import { Choices, SearchBox } from '../parts/controls.tsx';
import { attempt, show } from '../parts/dialogs.tsx';
import { Icon } from '../parts/icon.tsx';
import { Badge, Bar } from '../parts/labels.tsx';
import { Empty } from '../parts/states.tsx';
import { type Column, Table } from '../parts/table.tsx';
import { ask } from '../state/client.ts';
import { focusedRow, useKeys } from '../state/keys.ts';
import { useList } from '../state/list.ts';
import { linkTo, linkWith, useRoute } from '../state/route.ts';

const originOf = ({ origin }: HostSummary): string => origin;

function State({ host, crawl }: { host: HostSummary; crawl: Overview }): VNode {
  const { label, tone, why, detail } = stateOf(host, crawl);
  return (
    <span class="host-state" title={detail ?? why}>
      <Badge tone={tone}>{label}</Badge> <span>{why}</span>
    </span>
  );
}

/** The count of pages, as on the Overview, over that of the host's other URLs. */
function Count({ host, of }: { host: HostSummary; of: 'queued' | 'fetched' }): VNode {
  const others = host.others?.[of];
  return (
    <span class="stacked" title="Assets, sitemaps and outside links are not counted as pages, unless the host is very large.">
      <span>{formatCount(host[of])}</span>
      {others !== 0 && <small class="faint">{others ? `+${formatBrief(others)} other` : host[of] > 0 && 'of any kind'}</small>}
    </span>
  );
}

function Actions({ host: { origin, paused }, changed }: { host: HostSummary; changed(): void }): VNode {
  async function toggle(): Promise<string> {
    await ask('ui/pause', { body: { origin, paused: !paused } });
    changed();
    return `${paused ? 'Resumed' : 'Paused'} ${shortUrl(origin)}.`;
  }
  const verb = paused ? 'Resume' : 'Pause';
  return (
    <span class="actions">
      <button type="button" name="pause" onClick={() => attempt(toggle())} title="p" aria-label={verb}>
        <Icon name={paused ? 'resume' : 'pause'} /> <span>{verb}</span>
      </button>
      <button type="button" name="remove" onClick={() => show(<RemoveDialog pattern={`${origin}/*`} />)} title="x" aria-label="Remove">
        <Icon name="remove" />
      </button>
    </span>
  );
}

const buttonOfRow = (name: string): HTMLElement | null | undefined => focusedRow()?.querySelector(`button[name=${name}]`);

export function HostsScreen({ crawl }: { crawl: Overview }): VNode {
  const { contains, only, page } = useRoute().params;
  const list = useList<HostSummary>('ui/hosts', { contains, only }, { liveKey: originOf });
  const remove = (): void => show(<RemoveDialog />);
  useKeys({ p: () => buttonOfRow('pause')?.click(), x: () => (buttonOfRow('remove') ?? { click: remove }).click() });

  const columns: Column<HostSummary>[] = [
    {
      title: 'Host',
      cell: ({ origin, address }) => (
        <a class="stacked" href={linkTo('pages', { mode: 'url', q: `${origin}/` })} title={origin}>
          <bdi>{shortUrl(origin)}</bdi>
          <span class="url">{[address, origin.slice(0, origin.indexOf(':'))].filter(Boolean).join(' · ')}</span>
        </a>
      ),
    },
    { title: 'State', look: 'state', cell: (host) => <State host={host} crawl={crawl} /> },
    { title: 'Queued', width: 100, look: 'number queued', cell: (host) => <Count host={host} of="queued" /> },
    { title: 'Fetched', width: 100, look: 'number fetched', cell: (host) => <Count host={host} of="fetched" /> },
    { title: 'Progress', width: 110, look: 'extra', cell: ({ fetched, queued }) => <Bar part={fetched} whole={fetched + queued} /> },
    { title: 'Delay', width: 76, look: 'number extra', cell: (host) => formatDuration(delayOf(host, crawl)) },
    {
      title: 'Actions',
      width: 160,
      look: 'number buttons',
      cell: (host) => <Actions host={host} changed={() => list.refresh(originOf)} />,
    },
  ];
  const filters = [
    { label: 'All', link: linkWith({ only: undefined }), chosen: !only },
    { label: 'With work', link: linkWith({ only: 'waiting' }), chosen: only === 'waiting' },
  ];
  return (
    <div class="screen hosts">
      <header>
        <h1>Hosts</h1>
        <p class="hint">
          <kbd>p</kbd> pause or resume <kbd>x</kbd> remove
        </p>
      </header>
      <div class="toolbar">
        <SearchBox param="contains" label="Filter hosts" />
        <Choices name="Filter" look="segments" choices={filters} keyed={!page} />
        <button type="button" onClick={() => show(<RulesDialog />)}>
          <Icon name="rules" /> Rules in force
        </button>
        <button type="button" onClick={remove}>
          <Icon name="remove" /> Remove URLs
        </button>
        <button type="button" class="primary" onClick={() => show(<AddDialog />)}>
          <Icon name="add" /> Add URLs
        </button>
      </div>
      <Table
        list={list}
        columns={columns}
        keyOf={originOf}
        total={contains || only ? undefined : crawl.status.hosts}
        empty={<Empty icon="hosts" title={contains ? 'No host matches' : only ? 'No host has work' : 'No hosts yet'} />}
      />
    </div>
  );
}
