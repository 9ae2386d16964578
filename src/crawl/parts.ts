import type { Context } from './context.ts';
import { Errands } from './hosts/errands.ts';
import { Feeder } from './hosts/feeder.ts';
import { Gate } from './hosts/gate.ts';
import { Preparer, ROBOTS_SIZE } from './hosts/preparer.ts';
import { Sites } from './hosts/sites.ts';
import { Troubles } from './hosts/troubles.ts';
import { Committer } from './record/committer.ts';
import { Links } from './record/links.ts';
import { Outbox } from './record/outbox.ts';
import { Replayer } from './record/replayer.ts';
import { Scribe } from './record/scribe.ts';
import { Browser } from './send/browser.ts';
import { Budget } from './send/budget.ts';
import { Sender } from './send/sender.ts';
import { Visitor } from './send/visitor.ts';

export interface Parts {
  outbox: Outbox;
  sites: Sites;
  budget: Budget;
  errands: Errands;
  troubles: Troubles;
  preparer: Preparer;
  feeder: Feeder;
  browser: Browser;
  visitor: Visitor;
  sender: Sender;
  links: Links;
  committer: Committer;
  replayer: Replayer;
}

/** Builds the loop's parts. Each is given only those made before it, so none can call in a circle. */
export function assemble(context: Context, loop: { congested(): boolean; visited(): void }): Parts {
  const outbox = new Outbox(context);
  const sites = new Sites(context, outbox);
  const gate = new Gate(context, outbox);
  const budget = new Budget(context);
  const errands = new Errands(context, sites, outbox);
  const troubles = new Troubles(context, sites, gate, ({ origin }) =>
    errands.run({ url: `${origin}/robots.txt`, maxSize: ROBOTS_SIZE }).then(Boolean, () => false),
  );
  const preparer = new Preparer(context, { sites, outbox, gate, errands, troubles });
  const feeder = new Feeder(context, { sites, outbox, gate, preparer, budget });

  const browser = new Browser(context, { sites, errands, preparer });
  const visitor = new Visitor(context, { sites, outbox, troubles, browser, done: loop.visited });
  const sender = new Sender(context, { sites, gate, errands, preparer, troubles, budget, visitor, congested: loop.congested });

  const links = new Links(context, sites, gate);
  const committer = new Committer(context, { outbox, scribe: new Scribe(context, links, gate), sites, gate, budget });
  const replayer = new Replayer(context, links, outbox);
  return { outbox, sites, budget, errands, troubles, preparer, feeder, browser, visitor, sender, links, committer, replayer };
}
