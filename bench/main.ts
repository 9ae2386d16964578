// npm run bench -- [NAME…|all] [--quick] [--peers a,b]
import fs from 'node:fs';
import os from 'node:os';
import { Command } from 'commander';
import type { BenchOptions } from './support/options.ts';

const folder = new URL('parts/', import.meta.url);
const parts = fs
  .readdirSync(folder)
  .filter((file) => file.endsWith('.ts'))
  .map((file) => file.slice(0, -'.ts'.length));

const command = new Command('npm run bench --')
  .argument('[parts...]', `any of ${parts.join(', ')}; or all`, ['manuals'])
  .option('--quick', 'a small run, to see that a part works', false)
  .option('--peers <names>', 'the other crawlers to run, separated by commas; or none', (names) => names.split(','))
  .parse();

const asked: string[] = command.processedArgs[0];
const unknown = asked.find((name) => name !== 'all' && !parts.includes(name));
if (unknown) command.error(`There is no part named "${unknown}". The parts are ${parts.join(', ')}.`, { exitCode: 2 });

console.log(`Node ${process.versions.node}, ${os.availableParallelism()} cores of ${os.cpus()[0]?.model}`);
for (const name of asked.includes('all') ? parts : asked) {
  console.log(`\n# ${name}`);
  try {
    const part: { default(options: BenchOptions): Promise<void> } = await import(new URL(`${name}.ts`, folder).href);
    await part.default(command.opts<BenchOptions>());
  } catch (error) {
    console.error(`${name} failed: ${error instanceof Error ? error.message : error}`);
    process.exitCode = 1;
  }
}
