import fs from 'node:fs';
import { Readable } from 'node:stream';
import type { Handler } from 'hono';
import { z } from 'zod';
import { EXPORTS, type ExportKind } from '../../export/kinds.ts';
import { type Endpoint, get, post } from '../endpoint.ts';
import type { Views } from '../views/threads.ts';
import type { Downloads } from './downloads.ts';
import { writeList } from './lists.ts';
import { checkOrder, isFolder, isTable } from './orders.ts';
import { REPORT_FORMATS, TABLE_FORMATS } from './shapes.ts';

const id = z.int();
const format = z.enum(TABLE_FORMATS).default('csv');
const options = z.record(z.string(), z.union([z.string(), z.boolean(), z.array(z.string())]));

/** `lists` has the endpoints from which the dashboard's lists are read. */
export function downloadRoutes(downloads: Downloads, views: Views, lists: Endpoint[]): Endpoint[] {
  return [
    get('downloads', {}, async () => downloads.list()),
    post('downloads/export', { export: z.enum(Object.keys(EXPORTS) as ExportKind[]), options, format }, async (order) => {
      checkOrder(order);
      const what = order.export;
      const name = isTable(what) ? `${what}.${order.format}` : isFolder(what) ? `${what}.zip` : `crawl.${what}`;
      const given = { ...order, format: isTable(what) ? order.format : undefined };
      return downloads.start(name, (file, gauge) => views.exporter('run', given, file, gauge.memory));
    }),
    post('downloads/list', { list: z.string().regex(/^[a-z]{1,20}$/), params: z.record(z.string(), z.string()), format }, async (order) => {
      const subject = /^[a-z]{1,20}$/.exec(order.params.kind ?? '')?.[0];
      const name = `${subject ? `problems-${subject}` : order.list}.${order.format}`;
      return downloads.start(name, (file, gauge) => writeList(lists, order, file, gauge));
    }),
    post('downloads/report', { report: z.enum(REPORT_FORMATS) }, async ({ report }) =>
      downloads.start(`audit.${report === 'junit' ? 'xml' : report}`, (file) => views.indexes('writeReport', report, file)),
    ),
    post('downloads/ticket', { id }, async ({ id }) => downloads.ticketFor(id)),
    post('downloads/discard', { id }, async ({ id }) => {
      void downloads.discard(id);
      return null;
    }),
  ];
}

/** Whatever the file holds, the browser is to save it and never to show it. */
export function sendFile(downloads: Downloads): Handler {
  return (context) => {
    const { name, file } = downloads.redeem(context.req.param('ticket') ?? '');
    const headers = {
      'content-type': 'application/octet-stream',
      'content-disposition': `attachment; filename="${name}"`,
      'content-length': String(fs.statSync(file).size),
    };
    const isRead = context.req.method === 'GET';
    return context.body(isRead ? (Readable.toWeb(fs.createReadStream(file)) as ReadableStream) : '', 200, headers);
  };
}
