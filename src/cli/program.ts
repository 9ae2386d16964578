import { Command, CommanderError } from 'commander';
import { VERSION } from '../base/built.ts';
import { codeOf, messageOf, UsageError } from '../base/errors.ts';
import { COMMANDS } from './commands.ts';
import { HELP } from './help.ts';
import { tell } from './output.ts';

const program = new Command('dragline')
  .description('Crawl a site, or a billion pages, into an archive and structured data.')
  .version(VERSION)
  .configureHelp(HELP)
  .exitOverride()
  .showSuggestionAfterError()
  .addHelpText(
    'after',
    `
Examples:
  dragline crawl https://example.org/docs/ --format markdown --out docs
  dragline status
  dragline export pages --format csv > pages.csv
  dragline crawl --help`,
  );
for (const register of COMMANDS) register(program);

process.stdout.on('error', (error) => {
  // The reader of a pipe, such as `head`, has seen enough.
  if (codeOf(error) === 'EPIPE') process.exit(0);
  tell(`dragline: cannot write the output: ${messageOf(error)}`);
  process.exit(1);
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    tell(`dragline: ${process.env.DRAGLINE_DEBUG && error instanceof Error ? error.stack : messageOf(error)}`);
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
}
