// The downloads that the server is making. One that this tab ordered is saved as soon as it is ready.
import { messageOf } from '../../../base/errors.ts';
import type { Download, ListOrder, Order } from '../../downloads/shapes.ts';
import { announce } from '../parts/dialogs.tsx';
import { ask } from '../state/client.ts';
import type { Params } from '../state/route.ts';
import { Shared } from '../state/shared.ts';

const PAUSE = { working: 250, afterFailure: 2000 };
/** How long one that went well stays in the tray. */
const TRAY_LIFE = 6000;

export const downloads: Shared<Download[]> = new Shared<Download[]>([]);
/** Those that the tray shows. */
export const inTray: Shared<number[]> = new Shared<number[]>([]);

const awaited = new Set<number>();
let timer: ReturnType<typeof setTimeout> | undefined;

const complain = (error: unknown): void => announce(messageOf(error));

function follow(href: string, name: string): void {
  Object.assign(document.createElement('a'), { href, download: name }).click();
}

export function saveText(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }));
  follow(href, name);
  setTimeout(() => URL.revokeObjectURL(href), TRAY_LIFE);
}

export function save({ id, name }: Download): Promise<void> {
  return ask<string>('ui/downloads/ticket', { body: { id } }).then((ticket) => follow(`ui/download/${ticket}`, name), complain);
}

export const dismiss = (id: number): void => inTray.set(inTray.value.filter((other) => other !== id));

export async function watch(): Promise<void> {
  const all = await ask<Download[]>('ui/downloads').catch(() => null);
  clearTimeout(timer);
  if (all) downloads.set(all);
  for (const one of all ?? []) {
    if (one.state === 'working' && !inTray.value.includes(one.id)) inTray.set([...inTray.value, one.id]);
    if (one.state === 'working' || !awaited.delete(one.id) || one.state === 'failed') continue;
    void save(one);
    if (one.warnings.length === 0) setTimeout(() => dismiss(one.id), TRAY_LIFE);
  }
  const isAwaiting = downloads.value.some(({ state }) => state === 'working') || (!all && awaited.size > 0);
  if (isAwaiting) timer = setTimeout(watch, all ? PAUSE.working : PAUSE.afterFailure);
}

export async function order(wanted: Order): Promise<void> {
  try {
    const id = await ask<number>(`ui/downloads/${'export' in wanted ? 'export' : 'list' in wanted ? 'list' : 'report'}`, { body: wanted });
    awaited.add(id);
    inTray.set([...inTray.value, id]);
    await watch();
  } catch (error) {
    complain(error);
  }
}

/** Cancels it, or deletes its file from the server. */
export function discard(id: number): Promise<void> {
  awaited.delete(id);
  return ask('ui/downloads/discard', { body: { id } }).then(watch, complain);
}

export function orderFor({ path, params }: { path: string; params: Params }): ListOrder {
  const given = Object.entries(params).flatMap(([name, value]) => (value === undefined || value === '' ? [] : [[name, String(value)]]));
  return { list: path.replace('ui/', ''), params: Object.fromEntries(given) };
}
