// How `--help` is laid out: commands by the job that they do, and groups of flags in the order in which they are needed.
import { type Command, Help, type HelpConfiguration, type Option } from 'commander';

/** Each job's commands, with a summary that fits on one line. One that is not here is listed last, with its description. */
type Jobs = Record<string, Record<string, string>>;

const JOBS: Record<string, Jobs> = {
  dragline: {
    'Get a site': {
      crawl: 'start a crawl, or resume one',
      status: 'see how far it has come',
      serve: 'do it all in a dashboard',
    },
    'Get data out': {
      export: 'tables, Markdown, chunks, a mirror or a web archive',
      extract: 'read single pages or files, with no crawl',
      learn: 'write a schema for records, from examples',
    },
    'Ask about a site': {
      search: 'find pages by their words',
      mcp: 'let an agent search and read',
      audit: 'find the broken links of your own site',
      diff: 'show how a page has changed',
    },
    'Steer a crawl': {
      add: 'add seeds',
      remove: 'keep URLs from being fetched',
      pause: 'hold back the requests to a host',
      unpause: 'let them go on',
      why: 'say why a URL was fetched or not',
      robots: 'say what robots.txt allows',
    },
    'Study its links': {
      report: 'broken links, redirects and duplicates',
      links: 'what a page links to, or what links to it',
      rank: 'pages by PageRank',
      graph: 'build the link graph',
    },
    'Keep an archive': {
      import: 'take in WARC or WACZ files from other crawlers',
      check: 'look for damage, and repair it',
      plan: 'work out what a large crawl needs',
    },
  },
  export: {
    Tables: {
      pages: 'a row for each URL',
      products: 'a row for each variant of a product',
      businesses: 'a row for each site of a list',
      records: 'what a schema picks from each page',
      links: 'a row for each link',
      changes: 'a row for each value that has changed',
    },
    'Text, for people and models': {
      markdown: 'a file for each page',
      chunks: 'pieces for a vector store',
      llms: 'llms.txt, with the files that it lists',
    },
    'Copies of the site': {
      mirror: 'to browse offline',
      wacz: 'a web archive, for replay',
    },
  },
};

const LAST_JOB = 'More';
/** Any other group of flags comes before these. */
const LAST_GROUPS = ['Where the crawl is kept:', 'This machine:', 'Options:'];

/** Commander's own groups would each be a list. These are headings within the one list of commands, which scripts may read. */
function commandList(parent: Command, helper: Help): string[] {
  const width = helper.padWidth(parent, helper);
  const itemOf = (command: Command, summary: string): string => helper.formatItem(helper.subcommandTerm(command), width, summary, helper);
  const unlisted = new Map(helper.visibleCommands(parent).map((command) => [command.name(), command]));
  const lines = Object.entries(JOBS[parent.name()]).flatMap(([job, summaries]) => {
    const items = Object.entries(summaries).flatMap(([name, summary]) => {
      const command = unlisted.get(name);
      unlisted.delete(name);
      return command ? itemOf(command, summary) : [];
    });
    return [` ${helper.styleTitle(job)}`, ...items];
  });
  return [
    ...lines,
    ` ${helper.styleTitle(LAST_JOB)}`,
    ...Array.from(unlisted.values(), (command) => itemOf(command, command.description())),
  ];
}

export const HELP: HelpConfiguration = {
  subcommandTerm(command) {
    return Help.prototype.subcommandTerm.call(this, command).replace(' [options]', '');
  },
  groupItems<Item extends Command | Option>(all: Item[], visible: Item[], groupOf: (item: Item) => string) {
    const groups = new Help().groupItems(all, visible, groupOf);
    return new Map([...groups].sort(([a], [b]) => LAST_GROUPS.indexOf(a) - LAST_GROUPS.indexOf(b)));
  },
  formatHelp(command, helper) {
    const text = Help.prototype.formatHelp.call(this, command, helper);
    if (!Object.hasOwn(JOBS, command.name())) return text;
    return text.replace(/^Commands:\n[\s\S]*/m, () => `Commands:\n${commandList(command, helper).join('\n')}\n`);
  },
};
