// Throws random and damaged input at the parsers that we wrote: npm run fuzz -- [PARSER…] [--seconds 30] [--seed N]
import { parseArgs } from 'node:util';
import fc from 'fast-check';
import { TARGETS } from './conformance/fuzz-targets.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seconds: { type: 'string', default: '30' }, seed: { type: 'string', default: String(Date.now() % 1e9) } },
});
const names = positionals.length > 0 ? positionals : Object.keys(TARGETS);
const [seconds, firstSeed] = [Number(values.seconds), Number(values.seed)];

if (!(seconds > 0 && Number.isInteger(firstSeed) && names.every((name) => Object.hasOwn(TARGETS, name)))) {
  console.error(`Usage: npm run fuzz -- [${Object.keys(TARGETS).join('|')}…] [--seconds CPU-SECONDS-EACH] [--seed N]`);
  process.exit(2);
}

const cpuSeconds = (): number => (process.cpuUsage().user + process.cpuUsage().system) / 1e6;

for (const name of names) {
  const until = cpuSeconds() + seconds;
  const properties = new Set(TARGETS[name]);
  let inputs = 0;
  for (let seed = firstSeed; properties.size > 0 && cpuSeconds() < until; seed++) {
    for (const property of properties) {
      const result = fc.check(property, { seed, numRuns: 500 });
      inputs += result.numRuns;
      if (!result.failed) continue;
      console.log(`${name}: with seed ${seed}, ${fc.stringify(result.counterexample)}\n${result.errorInstance}\n`);
      properties.delete(property);
      process.exitCode = 1;
    }
  }
  console.log(`${name}: ${inputs} inputs, ${TARGETS[name].length - properties.size} findings`);
}
