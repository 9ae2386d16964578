// The process that the dashboard starts to crawl. It takes one order, and stops when the server goes.
import { once } from 'node:events';
import { Session } from '../../api/session.ts';
import { messageOf, UsageError } from '../../base/errors.ts';
import type { Order, Report } from '../../server/control/launcher.ts';
import { tuneEngine } from '../engine.ts';
import { tell, warn } from '../output.ts';

const report = (message: Report): Promise<unknown> => new Promise((resolve) => process.send?.(message, undefined, undefined, resolve));

async function crawl({ urls, options, namesSeeds }: Order): Promise<void> {
  tuneEngine();
  const session = await Session.open(urls, options, { consumes: false, namesSeeds, warn });
  session.run.isAttended = () => true;
  try {
    for (const event of ['disconnect', 'SIGINT', 'SIGTERM']) process.on(event, () => session.stop());
    await report('started');
    if (!process.connected) session.stop();
    for await (const _page of session.pages());
  } finally {
    await session.close();
  }
}

// The server's terminal may be gone before the crawl has stopped.
process.stderr.on('error', () => {});
try {
  const [order] = await once(process, 'message');
  await crawl(order);
} catch (error) {
  tell(`dragline: ${messageOf(error)}`);
  await report({ fault: messageOf(error), usage: error instanceof UsageError });
  process.exitCode = 1;
}
if (process.connected) process.disconnect();
