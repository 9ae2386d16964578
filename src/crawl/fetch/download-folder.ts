// Where large bodies wait for their commit, and where broken downloads wait to be continued, from one run to the next.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { DraglineError } from '../../base/errors.ts';
import { temporaryFolder } from '../../base/temporary.ts';
import type { OpenCrawl } from '../../corpus/open.ts';
import { BodyFile, SpoolFailure } from '../../net/body-file.ts';
import { lockFolder } from '../../store/sqlite/lock.ts';

/** The start of a body, with the head of the response that it came in. */
export interface PartialDownload {
  url: string;
  head: string;
  file: BodyFile;
}

/** What is written beside a download as it begins. */
interface Label extends Omit<PartialDownload, 'file'> {
  bootedAt: number;
}

interface Claim {
  path: string;
  leave(): void;
}

const LABEL = '.json';
const OWN_NAME = /^[\da-f]{16}\.part/;
const LONGEST_WAIT = 7 * 86_400_000;
const BOOT_TIME_ERROR = 5000;
const MOST_NODES_IN_A_FOLDER = 64;

const bootTime = (): number => Date.now() - os.uptime() * 1000;

function claimOwn(folder: string): Claim {
  fs.mkdirSync(folder, { recursive: true });
  return { path: folder, leave: () => fs.readdirSync(folder).length === 0 && fs.rmdirSync(folder) };
}

/** Nodes may share a `--dir`. Each takes the first folder in it that is free, and with that what a dead node has left there. */
function claimShared(parent: string, crawlId: string): Claim {
  for (let number = 1; number <= MOST_NODES_IN_A_FOLDER; number++) {
    const folder = path.join(parent, `${crawlId.slice(0, 8)}-${number}`);
    try {
      fs.mkdirSync(folder, { recursive: true });
      return { path: folder, leave: lockFolder(folder) };
    } catch (error) {
      // A node needs no --dir that it can write to.
      if (!(error instanceof DraglineError)) break;
    }
  }
  const { path: temporary, remove } = temporaryFolder();
  return { path: temporary, leave: remove };
}

export class DownloadFolder {
  private claim: Claim | undefined;
  private readonly waiting = new Map<string, PartialDownload>();
  private readonly location: string;

  /** The folder is made when the first large body comes. */
  constructor(private readonly crawl: Pick<OpenCrawl, 'dir' | 'store'>) {
    this.location = path.join(crawl.dir, 'downloads');
    if (fs.existsSync(this.location)) this.open();
  }

  create(): BodyFile {
    return new BodyFile(path.join(this.open(), `${randomBytes(8).toString('hex')}.part`));
  }

  /** From now on the file can be continued, even by the run after a kill. */
  label({ url, head, file }: PartialDownload): void {
    const label: Label = { url, head, bootedAt: bootTime() };
    file.companion(LABEL).append(Buffer.from(JSON.stringify(label)));
  }

  /** Sets a labelled file aside for the next request for its URL. */
  keep(partial: PartialDownload): void {
    partial.file.isKept = true;
    this.waiting.set(partial.url, partial);
  }

  /** The caller must keep it again, or release its file. */
  take(url: string): PartialDownload | undefined {
    const partial = this.waiting.size === 0 ? undefined : this.waiting.get(url);
    if (!partial) return undefined;
    this.waiting.delete(url);
    partial.file.isKept = false;
    return partial;
  }

  /** Leaves only what a later run can continue. */
  close(): void {
    if (!this.claim) return;
    try {
      this.sweep(this.claim.path);
      this.claim.leave();
    } catch {
      // The next run tidies up, and whatever has ended this one is the error to show.
    }
    this.claim = undefined;
  }

  private open(): string {
    if (this.claim) return this.claim.path;
    const { database, crawlId } = this.crawl.store;
    try {
      this.claim = database.dialect === 'sqlite' ? claimOwn(this.location) : claimShared(this.location, crawlId);
      this.sweep(this.claim.path);
      return this.claim.path;
    } catch (error) {
      throw new SpoolFailure(this.location, error);
    }
  }

  /** Finds the downloads that can be continued, and removes all other files of ours. */
  private sweep(folder: string): void {
    const files = fs.readdirSync(folder).flatMap((name) => (OWN_NAME.test(name) ? [path.join(folder, name)] : []));
    this.waiting.clear();
    for (const file of files) if (file.endsWith(LABEL)) this.recover(file.slice(0, -LABEL.length));
    const kept = new Set([...this.waiting.values()].flatMap(({ file }) => [file.path, file.path + LABEL]));
    for (const file of files) if (!kept.has(file)) fs.rmSync(file, { force: true });
  }

  private recover(file: string): void {
    try {
      const { url, head, bootedAt }: Label = JSON.parse(fs.readFileSync(file + LABEL, 'utf8'));
      const { size, mtimeMs } = fs.statSync(file);
      // These files are not synced, so after a power cut they may hold anything.
      const hasRebooted = !(Math.abs(bootedAt - bootTime()) < BOOT_TIME_ERROR);
      if (hasRebooted || size === 0 || Date.now() - mtimeMs > LONGEST_WAIT) return;
      const body = new BodyFile(file, size);
      body.companion(LABEL);
      this.keep({ url, head, file: body });
    } catch {
      // A kill came as the download began, or as it was removed.
    }
  }
}
