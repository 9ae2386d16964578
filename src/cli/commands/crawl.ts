import { type Command, Option } from 'commander';
import { FORMATS } from '../../api/options.ts';
import { flagOf, OPTIONS, type OptionSpec } from '../../crawl/options/table.ts';
import { FORMULA_GUARD } from '../../export/kinds.ts';
import { addChoice, addCommand, collect } from '../common.ts';

const EXAMPLES = [
  'crawl https://example.org/docs/                                  the folder and all below it, politely',
  'crawl https://example.org/docs/ --format markdown --out docs     and export it when done',
  'crawl http://localhost:8000/ --delay 0 --connections 8           your own site, at full speed',
  'crawl --seeds sites.csv --scope host --max-depth 2               many sites from a list',
  'crawl                                                            go on with the crawl in ./crawl',
  'crawl --refresh                                                  look for changes',
];

function addLoopOption(command: Command, name: string, { group, takes, help, preset }: OptionSpec<unknown>): void {
  const flag = flagOf(name);
  const negated = `--no-${flag.slice(2)}`;
  const shown = new Option(takes ? `${flag} <${takes}>` : preset === true ? negated : flag, help).helpGroup(group);
  if (Array.isArray(preset)) shown.argParser(collect);
  const opposite = new Option(preset === true ? flag : negated).hideHelp();
  // Commander presets a switch to true if its --no- form comes first.
  for (const option of preset === true ? [opposite, shown] : [shown, opposite]) command.addOption(option);
}

/** Adds the options that say what to crawl and how, except the loop's options that are named. */
export function addCrawlOptions(command: Command, except: string[] = []): Command {
  command
    .optionsGroup(OPTIONS.scope.group)
    .option('--seeds <file>', 'a list or a table of URLs; - is standard input')
    .option('--seed-column <name>', 'the column of --seeds that holds the URLs, by heading or number')
    .optionsGroup('Options:')
    .option('--config <file>', 'options in JSON, under their library names')
    .option('--plugin <file>', 'a module whose default export is a plugin; repeatable', collect)
    .addOption(new Option('--no-plugin').hideHelp());
  for (const [name, spec] of Object.entries(OPTIONS)) if (!except.includes(name)) addLoopOption(command, name, spec);
  return command;
}

/** A folder named in --config wins over the default. */
export function dirIfGiven(command: Command): string | undefined {
  return command.getOptionValueSource('dir') === 'default' ? undefined : command.getOptionValue('dir');
}

export function registerCrawl(program: Command): void {
  const command = addCommand(program, 'crawl [url...]', 'start a crawl, or resume the one in --dir', EXAMPLES);
  addCrawlOptions(command)
    .option('--port <n>', 'serve the dashboard and the API while crawling')
    .optionsGroup('Export when done:')
    .option('--format <format>', `one of ${FORMATS.join(', ')}`)
    .option('--out <path>', 'where the export goes')
    .option('--fields <a,b>', "a table's columns, such as url,title,product.price", collect)
    .option('--schema <file>', "make the table of this schema's records")
    .option('--no-formula-guard', FORMULA_GUARD.help);
  addChoice(command)
    .addHelpText('after', '\nOptions are saved with the crawl. Give one again to replace it, or "none" or --no-… to unset it.')
    .action(async (urls: string[], { json, formulaGuard, ...flags }) => {
      const { runCrawl } = await import('../crawl/run.ts');
      // Its default must not win over --config.
      await runCrawl(urls, { ...flags, formulaGuard: formulaGuard ? undefined : false, dir: dirIfGiven(command) }, json === true);
    });
}
