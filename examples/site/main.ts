import { serveSampleSite } from './serve.ts';

const { url } = await serveSampleSite(Number(process.argv[2] ?? 8000));
console.log(`The sample site is at ${url}. Press Ctrl-C to stop it.`);
