// How each crawler is run: 16 connections where it can have them, no delay, links from <a> only, and every page saved.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { dragline } from '../support/process.ts';
import { installCondaPeers, installPeers } from './install.ts';

export interface Crawler {
  name: string;
  /** Installs what is missing, and gives the command for a seed. It runs in an empty folder. */
  prepare(): (url: string) => string[];
  exitCodes?: number[];
}

const script = (name: string): string => fileURLToPath(new URL(name, import.meta.url));
const isOnPath = (program: string): boolean => spawnSync(program, ['--help'], { stdio: 'ignore' }).error === undefined;

export function draglineCrawler(name: string, ...flags: string[]): Crawler {
  return { name, prepare: () => (url) => dragline('crawl', url, '--delay', 0, '--connections', 16, ...flags) };
}

function nodePeer(name: string, file: string, packages: string[]): Crawler {
  return {
    name,
    prepare() {
      const installed = installPeers(name, packages);
      return (url) => [process.execPath, script(file), installed, url];
    },
  };
}

/** They exit with 8 after any broken link. */
function wgetPeer(name: string, program: string, ...flags: string[]): Crawler {
  return {
    name,
    exitCodes: [0, 8],
    prepare() {
      if (!isOnPath(program)) throw new Error(`${program} is not installed`);
      return (url) => [program, '--quiet', '--recursive', '--no-proxy', '--tries=1', ...flags, url];
    },
  };
}

const scrapy = (name: string, links: 'xpath' | 'extractor'): Crawler => ({
  name,
  prepare() {
    const program = isOnPath('micromamba') ? `${installCondaPeers('scrapy', ['scrapy=2.14'])}/bin/scrapy` : 'scrapy';
    if (!isOnPath(program)) throw new Error('neither scrapy nor micromamba is installed');
    return (url) => [
      'env',
      'PYTHONDONTWRITEBYTECODE=1',
      program,
      'runspider',
      script('scrapy_spider.py'),
      '-a',
      `seed=${url}`,
      '-a',
      `links=${links}`,
    ];
  },
});

const WGET = ['--level=inf', '--follow-tags=a'];
const WGET2 = ['--level=0', '--max-threads=16', '--ignore-tags=link,script,img,object,form,iframe,meta,embed'];

const PEERS: Crawler[] = [
  nodePeer('crawlee', 'crawlee.mjs', ['@crawlee/cheerio@3.18']),
  scrapy('scrapy', 'xpath'),
  scrapy('scrapy-linkextractor', 'extractor'),
  // Later versions are published without their binary.
  nodePeer('spider-rs', 'spider.mjs', ['@spider-rs/spider-rs@0.0.157']),
  wgetPeer('wget-warc', 'wget', ...WGET, '--warc-file=crawl', '--warc-tempdir=.'),
  wgetPeer('wget', 'wget', ...WGET),
  wgetPeer('wget2', 'wget2', ...WGET2, '--no-hsts', '--no-hpkp', '--no-ocsp'),
];

export function choosePeers(names: string[] = PEERS.map((peer) => peer.name)): Crawler[] {
  return names
    .filter((name) => name !== 'none')
    .map((name) => {
      const peer = PEERS.find((known) => known.name === name);
      if (!peer) throw new Error(`there is no peer named "${name}"; the peers are ${PEERS.map((known) => known.name).join(', ')}`);
      return peer;
    });
}
