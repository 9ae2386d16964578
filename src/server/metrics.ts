import { Gauge, Registry } from 'prom-client';
import type { NodeStatus, Status } from '../store/reader.ts';

/** The whole crawl's figures, from the store: every node of a cluster gives the same ones. */
export function metricsOf(status: Status): Registry {
  const registry = new Registry();
  const named = (name: string, help: string): { name: string; help: string; registers: Registry[] } => ({
    name: `dragline_${name}`,
    help,
    registers: [registry],
  });
  const gauges = (name: string, help: string, label: string, values: Record<string, number>): void => {
    const gauge = new Gauge({ ...named(name, help), labelNames: [label] });
    for (const [key, value] of Object.entries(values)) gauge.labels(key).set(value);
  };

  const { fetched, queued, failed, skipped, nodes } = status;
  gauges('pages', 'Pages in each state.', 'state', { fetched, queued, failed, skipped });
  gauges('pages_by_status', 'Pages by the HTTP status of their newest version.', 'status', status.statuses);
  gauges('pages_failed', 'Pages that failed for good, by cause.', 'reason', status.failedBy);
  gauges('pages_skipped', 'Pages that were not fetched, by reason.', 'reason', status.skippedBy);
  new Gauge(named('pages_duplicate', 'Pages that repeat another.')).set(status.duplicates);
  new Gauge(named('assets', 'Images, styles, scripts and other assets fetched.')).set(status.assets);
  new Gauge(named('hosts', 'Hosts known to the crawl.')).set(status.hosts);
  new Gauge(named('bytes', 'The size of all that was fetched, in its newest version.')).set(status.bytes);
  if (nodes) {
    const byNode = (read: (node: NodeStatus) => number): Record<string, number> =>
      Object.fromEntries(nodes.map((node) => [node.name, read(node)]));
    gauges(
      'node_up',
      '1 while a node renews its lease.',
      'node',
      byNode((node) => Number(node.alive)),
    );
    gauges(
      'node_partitions',
      'Partitions that a node holds.',
      'node',
      byNode((node) => node.partitions),
    );
    gauges(
      'node_pages',
      'Pages that a node has fetched.',
      'node',
      byNode((node) => node.fetched),
    );
  }
  return registry;
}
