import type { VNode } from 'preact';
import type { NodeStatus } from '../../../store/reader.ts';
import type { Overview } from '../../shapes.ts';
import { formatCount, formatDuration, formatRate, formatShare, formatSize, plural } from '../format.ts';
import { Badge, Bar } from '../parts/labels.tsx';
import { byCause, bySkipReason, byStatus, type Count, Tally, totalOf } from '../parts/tally.tsx';
import { useKeys } from '../state/keys.ts';
import { go, linkTo } from '../state/route.ts';
import { Charts } from './charts.tsx';

function Figure({ label, value, note, link }: { label: string; value: string; note: string; link?: string }): VNode {
  return (
    <a class="figure" href={link}>
      <span>{label}</span>
      <strong>{value}</strong>
      <small>{note}</small>
    </a>
  );
}

function Figures({ crawl: { status, othersQueued, rate, timeLeft, settings } }: { crawl: Overview }): VNode {
  const done = status.fetched + status.failed;
  const goal = Math.max(done, Math.min(done + status.queued, settings.maxPages ?? Number.POSITIVE_INFINITY));
  const hosts = plural(status.hosts, 'host');
  const errors = totalOf(byCause(status));
  return (
    <section class="card summary" aria-label="Totals">
      <Figure label="Fetched" value={formatCount(status.fetched)} note={formatSize(status.bytes)} link={linkTo('pages')} />
      <Figure
        label="Queued"
        value={formatCount(status.queued)}
        note={othersQueued > 0 ? `and ${plural(othersQueued, 'other URL')}, on ${hosts}` : hosts}
        link={linkTo('hosts')}
      />
      <Figure label="Rate" value={formatRate(rate)} note="pages a second" />
      <Figure
        label="Time left"
        value={timeLeft === null ? '–' : formatDuration(Math.max(1000, timeLeft))}
        note={`${formatShare(done, goal)} of ${goal < done + status.queued ? 'the page limit' : 'known pages done'}`}
      />
      <Figure label="Errors" value={formatCount(errors)} note={`${formatShare(errors, done)} of pages`} link={linkTo('problems')} />
      <Bar part={done} whole={goal} />
    </section>
  );
}

function Breakdown({ title, of, none }: { title: string; of: Count[]; none: string }): VNode {
  return (
    <section class="card">
      <header>
        <h2>{title}</h2>
      </header>
      {of.length > 0 ? <Tally of={of} /> : <p class="none">{none}</p>}
    </section>
  );
}

function Nodes({ nodes }: { nodes: NodeStatus[] }): VNode {
  const partitions = nodes.reduce((sum, node) => sum + node.partitions, 0);
  return (
    <section class="card">
      <header>
        <h2>Nodes</h2>
        <span class="faint">
          {nodes.filter(({ alive }) => alive).length} of {nodes.length} up
        </span>
      </header>
      <ul class="nodes">
        {nodes
          .toSorted((a, b) => Number(b.alive) - Number(a.alive))
          .map((node) => (
            <li key={node.name}>
              <Badge tone={node.alive ? 'good' : 'quiet'}>{node.alive ? 'up' : 'gone'}</Badge>
              <bdi>{node.name}</bdi>
              <Bar part={node.partitions} whole={partitions} tone="info" />
              <span>{plural(node.partitions, 'partition')}</span>
              <b>{plural(node.fetched, 'page')}</b>
            </li>
          ))}
      </ul>
    </section>
  );
}

export function OverviewScreen({ crawl }: { crawl: Overview }): VNode {
  const { status, settings } = crawl;
  useKeys({ '/': () => go(linkTo('pages')) });
  return (
    <div class="screen flowing">
      <header>
        <h1>Overview</h1>
        <p class="faint">
          Scope {settings.scope} · delay {formatDuration(settings.delay)} · {plural(settings.connections, 'connection')} an address
        </p>
      </header>
      <Figures crawl={crawl} />
      <Charts crawl={crawl} />
      {status.nodes && status.nodes.length > 0 && <Nodes nodes={status.nodes} />}
      <div class="breakdowns">
        <Breakdown title="Answers" of={byStatus(status)} none="No page has answered yet." />
        <Breakdown title="Errors" of={byCause(status)} none="No errors." />
        <Breakdown title="Skipped" of={bySkipReason(status)} none="Nothing was skipped." />
      </div>
    </div>
  );
}
