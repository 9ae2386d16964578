import type { Command } from 'commander';
import { registerAudit } from './commands/audit.ts';
import { registerCheck } from './commands/check.ts';
import { registerCrawl } from './commands/crawl.ts';
import { registerDiff } from './commands/diff.ts';
import { registerExport } from './commands/export.ts';
import { registerExtract } from './commands/extract.ts';
import { registerAdd, registerRemove } from './commands/frontier.ts';
import { registerGraph } from './commands/graph.ts';
import { registerImport } from './commands/import.ts';
import { registerLearn } from './commands/learn.ts';
import { registerLinks } from './commands/links.ts';
import { registerMcp } from './commands/mcp.ts';
import { registerPause } from './commands/pause.ts';
import { registerPlan } from './commands/plan.ts';
import { registerRank } from './commands/rank.ts';
import { registerReport } from './commands/report.ts';
import { registerRobots } from './commands/robots.ts';
import { registerSearch } from './commands/search.ts';
import { registerServe } from './commands/serve.ts';
import { registerStatus } from './commands/status.ts';
import { registerWhy } from './commands/why.ts';

/** In the order that `--help` lists them. A command's file loads its work with `import()`, so that the others start fast. */
export const COMMANDS: ((program: Command) => void)[] = [
  registerCrawl,
  registerImport,
  registerStatus,
  registerWhy,
  registerRobots,
  registerAdd,
  registerRemove,
  registerPause,
  registerCheck,
  registerExport,
  registerDiff,
  registerExtract,
  registerLearn,
  registerGraph,
  registerLinks,
  registerRank,
  registerReport,
  registerAudit,
  registerSearch,
  registerServe,
  registerMcp,
  registerPlan,
];
