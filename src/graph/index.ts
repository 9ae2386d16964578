export { openGraph } from './crawl-graph.ts';
export type { GraphStats } from './graph.ts';
export type { LinkGraph, RankedUrl } from './ranked-graph.ts';
