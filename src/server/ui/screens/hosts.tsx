import type { VNode } from 'preact';
import { messageOf } from '../../../base/errors.ts';
import type { HostStatus } from '../../../store/reader.ts';
import type { Overview } from '../../shapes.ts';
import { formatCount, formatDuration, shortUrl, type Tone } from '../format.ts';
import { Choices, SearchBox } from '../parts/controls.tsx';
import { AddDialog, announce, RemoveDialog, show } from '../parts/dialogs.tsx';
import { Icon } from '../parts/icon.tsx';
import { Badge, Bar } from '../parts/labels.tsx';
import { Empty } from '../parts/states.tsx';
import { type Column, Table } from '../parts/table.tsx';
import { ask } from '../state/client.ts';
import { focusedRow, useKeys } from '../state/keys.ts';
import { useList } from '../state/list.ts';
import { linkTo, linkWith, useRoute } from '../state/route.ts';

const originOf = ({ origin }: HostStatus): string => origin;
const delayOf = (host: HostStatus, { settings }: Overview): number => Math.max(host.crawlDelay ?? 0, settings.delay);

function stateOf(host: HostStatus, crawl: Overview): [label: string, tone: Tone, why: string] {
  const until = (time: number): string => formatDuration(Math.max(1000, Math.round((time - crawl.now) / 1000) * 1000));
  if (host.paused) return ['Paused', 'warn', 'until it is resumed'];
  if (host.due === null && host.queued === 0) return ['Done', 'quiet', host.fetched > 0 ? '' : 'nothing was fetched'];
  if (host.notBefore > crawl.now) return ['Waiting', 'bad', `${until(host.notBefore)} more, for ${host.waitingFor ?? 'its turn'}`];
  if (host.due === null) return ['Held', 'quiet', 'by the page limit'];
  if (host.due > crawl.now) return ['Waiting', 'info', `${until(host.due)} more, for a ${host.queued > 0 ? 'retry' : 'revisit'}`];
  if (delayOf(host, crawl) > crawl.settings.delay) return ['Due', 'good', 'paced by its Crawl-delay'];
  return ['Due', 'good', crawl.settings.delay > 0 ? 'paced by --delay' : ''];
}

function State({ host, crawl }: { host: HostStatus; crawl: Overview }): VNode {
  const [label, tone, why] = stateOf(host, crawl);
  return (
    <span class="faint" title={why}>
      <Badge tone={tone}>{label}</Badge> {why}
    </span>
  );
}

function Actions({ host: { origin, paused }, changed }: { host: HostStatus; changed(): void }): VNode {
  async function toggle(): Promise<void> {
    try {
      await ask('ui/pause', { body: { origin, paused: !paused } });
      announce(`${paused ? 'Resumed' : 'Paused'} ${shortUrl(origin)}.`);
      changed();
    } catch (error) {
      announce(messageOf(error));
    }
  }
  return (
    <span class="actions">
      <button type="button" name="pause" onClick={toggle} title="p">
        <Icon name={paused ? 'resume' : 'pause'} /> {paused ? 'Resume' : 'Pause'}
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
  const list = useList<HostStatus>('ui/hosts', { contains, only }, { liveKey: originOf });
  const remove = (): void => show(<RemoveDialog />);
  useKeys({ p: () => buttonOfRow('pause')?.click(), x: () => (buttonOfRow('remove') ?? { click: remove }).click() });

  const columns: Column<HostStatus>[] = [
    {
      title: 'Host',
      cell: ({ origin, address }) => (
        <a class="stacked" href={linkTo('pages', { mode: 'url', q: `${origin}/` })} title={origin}>
          <bdi>{origin.replace('https://', '')}</bdi>
          <span class="url">{address ?? 'no address'}</span>
        </a>
      ),
    },
    { title: 'State', cell: (host) => <State host={host} crawl={crawl} /> },
    { title: 'Queued', width: 90, look: 'number', cell: ({ queued }) => formatCount(queued) },
    { title: 'Fetched', width: 90, look: 'number', cell: ({ fetched }) => formatCount(fetched) },
    { title: 'Progress', width: 110, look: 'extra', cell: ({ fetched, queued }) => <Bar part={fetched} whole={fetched + queued} /> },
    { title: 'Delay', width: 76, look: 'number extra', cell: (host) => formatDuration(delayOf(host, crawl)) },
    { title: 'Actions', width: 160, look: 'number', cell: (host) => <Actions host={host} changed={() => list.refresh(originOf)} /> },
  ];
  const filters = [
    { label: 'All', link: linkWith({ only: undefined }), chosen: !only },
    { label: 'With work', link: linkWith({ only: 'waiting' }), chosen: only === 'waiting' },
  ];
  return (
    <div class="screen">
      <header>
        <h1>Hosts</h1>
        <p class="hint">
          <kbd>p</kbd> pause or resume <kbd>x</kbd> remove
        </p>
      </header>
      <div class="toolbar">
        <SearchBox param="contains" label="Filter hosts" />
        <Choices name="Filter" look="segments" choices={filters} keyed={!page} />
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
