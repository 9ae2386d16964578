// An archive in S3, or in any storage that speaks its protocol.
import { createHash } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { AwsV4Signer } from 'aws4fetch';
import { codeOf, DraglineError, messageOf, UsageError } from '../base/errors.ts';
import { isRetryableStatus } from '../net/status.ts';
import { unescapeXml } from '../scan/xml.ts';
import { abortUploads, PART_SIZE, uploadInParts } from './multipart.ts';
import { chunksOf, inRuns, isInMemory, type LongPiece, type Piece, sizeOf } from './pieces.ts';
import type { RecordPlace } from './place.ts';
import { bucketUrl, type Credentials, findS3Access, type S3Access } from './s3-access.ts';
import { type Call, exchange, type Reply, textsOf } from './s3-call.ts';
import type { ArchiveFile, Volume } from './volume.ts';

const ATTEMPTS = 9;
const FIRST_PAUSE = 200;
const LONGEST_PAUSE = 10_000;
const TIMEOUT = 30_000;
/** Bytes a millisecond: an upload or a download gets more time in proportion to its size. */
const SLOWEST_LINK = 100;
const PASSING_FAULTS = /^(RequestTimeout|ConditionalRequestConflict|BadDigest|IncompleteBody|XAmzContentSHA256Mismatch)$/;
const STALE_CREDENTIALS = /^(ExpiredToken|InvalidToken|TokenRefreshRequired|InvalidAccessKeyId)$/;
const UNTRUSTED = /CERT|^UNABLE_TO_VERIFY/;

const faultOf = ({ body }: Reply): string => textsOf(body.toString(), 'Code')[0] ?? '';

export class Bucket implements Volume {
  readonly appendable = false;
  readonly commitEvery = { ms: 10_000, bytes: 64e6 };
  readonly readSize: number = 8 * 2 ** 20;
  private readonly bucket: string;
  /** What every key begins with. */
  private readonly folder: string;
  /** Found at the first request, so a command that reads no record needs no credentials. */
  private access: Promise<S3Access> | undefined;
  private hadCredentials = false;
  private readonly signingKeys = new Map<string, ArrayBuffer>();
  private readonly attempts: number;

  constructor(
    readonly location: string,
    private readonly caFile?: string,
  ) {
    const [bucket, ...path] = location.slice('s3://'.length).split('/').filter(Boolean);
    if (!/^[\w.-]+$/.test(bucket ?? '')) throw new UsageError(`"${location}" names no bucket. Write it as s3://BUCKET/PATH.`);
    this.bucket = bucket;
    this.folder = path.map((part) => `${part}/`).join('');
    const attempts = Number(process.env.AWS_MAX_ATTEMPTS);
    this.attempts = attempts >= 1 ? attempts : ATTEMPTS;
  }

  async list(prefix: string): Promise<ArchiveFile[]> {
    const files: ArchiveFile[] = [];
    const query: Record<string, string> = { 'list-type': '2', prefix: this.folder + prefix, delimiter: '/' };
    for (;;) {
      const xml = (await this.call({ method: 'GET', query })).body.toString();
      for (const entry of textsOf(xml, 'Contents')) {
        const name = unescapeXml(textsOf(entry, 'Key')[0]).slice(this.folder.length);
        files.push({ name, length: Number(textsOf(entry, 'Size')[0]) });
      }
      const [next] = textsOf(xml, 'NextContinuationToken');
      if (!next) return files;
      query['continuation-token'] = unescapeXml(next);
    }
  }

  async read({ file, offset, length }: RecordPlace): Promise<Buffer | null> {
    const headers = { range: `bytes=${offset}-${offset + length - 1}` };
    const { status, body } = await this.call({ method: 'GET', name: file, headers, expected: [404, 416] }, length);
    if (status === 404) return null;
    if (status === 416) return Buffer.alloc(0);
    return status === 206 ? body : body.subarray(offset, offset + length);
  }

  async write(name: string, _offset: number, pieces: Piece[]): Promise<void> {
    if (await this.upload(name, pieces, false)) return;
    // The file may be our own, from an attempt whose answer was lost.
    let offset = 0;
    for await (const run of inRuns(chunksOf(pieces), this.readSize)) {
      const own = Buffer.concat(run);
      // One byte more shows a file that only begins alike.
      const isLast = offset + own.length === sizeOf(pieces);
      const stored = await this.read({ file: name, offset, length: own.length + (isLast ? 1 : 0) });
      if (!stored) throw this.aborted(name);
      if (!stored.equals(own)) throw new DraglineError(`${name} is in ${this.location} already. Give each crawl an --archive of its own.`);
      offset += own.length;
    }
  }

  async overwrite(name: string, offset: number, pieces: Piece[]): Promise<void> {
    const end = offset + sizeOf(pieces);
    const before = this.stretch({ file: name, offset: 0, length: offset });
    const after = this.stretch({ file: name, offset: end, length: (await this.lengthOf(name)) - end });
    await this.replace(name, [before, ...pieces, after]);
  }

  copy(from: RecordPlace, name: string): Promise<void> {
    return this.replace(name, [this.stretch(from)]);
  }

  async rename(file: ArchiveFile, name: string): Promise<void> {
    await this.copy({ file: file.name, offset: 0, length: file.length }, name);
    await this.remove(file.name);
  }

  truncate({ name, length }: ArchiveFile): Promise<void> {
    return this.copy({ file: name, offset: 0, length }, name);
  }

  async remove(name: string): Promise<void> {
    await this.call({ method: 'DELETE', name, expected: [404] });
  }

  dropUnfinished(prefix: string): Promise<void> {
    return abortUploads(this.call.bind(this), this.folder, prefix);
  }

  async close(): Promise<void> {
    (await this.access?.catch(() => undefined))?.agent?.destroy();
  }

  /** Part of a file, which must have all of it. */
  private stretch(place: RecordPlace): LongPiece {
    return { length: place.length, chunks: () => this.chunksAt(place) };
  }

  private async *chunksAt({ file, offset, length }: RecordPlace): AsyncGenerator<Buffer> {
    for (let done = 0; done < length; done += this.readSize) {
      const wanted = Math.min(this.readSize, length - done);
      const bytes = await this.read({ file, offset: offset + done, length: wanted });
      if (bytes?.length !== wanted) throw new DraglineError(`${file} in ${this.location} is missing, or shorter than was committed.`);
      yield bytes;
    }
  }

  private async lengthOf(name: string): Promise<number> {
    return (await this.list(name)).find((file) => file.name === name)?.length ?? 0;
  }

  /** False if it is in doubt whose file has the name now. */
  private async upload(name: string, pieces: Piece[], mayReplace: boolean): Promise<boolean> {
    const isAtHand = pieces.every(isInMemory);
    if (!isAtHand && sizeOf(pieces) > PART_SIZE) return uploadInParts(this.call.bind(this), name, pieces, mayReplace);
    const put: Call = { method: 'PUT', name, body: isAtHand ? Buffer.concat(pieces) : await buffer(chunksOf(pieces)) };
    const { status } = await this.call(mayReplace ? put : { ...put, headers: { 'if-none-match': '*' }, expected: [412, 501] });
    // Some storage knows no conditional writes.
    if (status === 501) await this.call(put);
    return status !== 412;
  }

  /** An upload in doubt has been completed by an attempt whose answer was lost, unless another program has aborted it. */
  private async replace(name: string, pieces: Piece[]): Promise<void> {
    if ((await this.upload(name, pieces, true)) || (await this.lengthOf(name)) === sizeOf(pieces)) return;
    throw this.aborted(name);
  }

  private aborted(name: string): DraglineError {
    return new DraglineError(`The upload of ${name} to ${this.location} was aborted. Run the command again: nothing is lost.`);
  }

  /** Tries again while the storage cannot be reached or reports a fault of its own, and with new credentials when they have run out. */
  private async call(call: Call, size = call.body?.length ?? 0): Promise<Reply> {
    this.access ??= findS3Access(this.caFile);
    const access = await this.access;
    let refused: Credentials | undefined;
    for (let attempt = 1; ; attempt++) {
      let trouble: string;
      try {
        const credentials = await this.credentialsFrom(access, refused !== undefined);
        const { region } = access;
        const reply = await this.send(call, size, access, credentials);
        const fault = reply.status < 300 ? '' : faultOf(reply);
        if (reply.status < 300 || (call.expected?.includes(reply.status) && fault !== 'NoSuchBucket')) return reply;
        trouble = `${reply.status} ${fault}`.trim();
        const isElsewhere = reply.region !== undefined && reply.region !== region;
        const mayBeRenewed = STALE_CREDENTIALS.test(fault) && JSON.stringify(refused) !== JSON.stringify(credentials);
        access.region = reply.region ?? access.region;
        if (mayBeRenewed) refused = credentials;
        const mayPass = isRetryableStatus(reply.status) || PASSING_FAULTS.test(fault);
        if (!mayPass && !isElsewhere && !mayBeRenewed) {
          const remedy = refused
            ? 'Renew the credentials, and run the command again'
            : "Check the bucket's name, AWS_REGION and the keys' rights";
          throw new DraglineError(`${this.location} answered ${trouble}. ${remedy}.`);
        }
      } catch (error) {
        if (error instanceof DraglineError) throw error;
        trouble = messageOf((error as Error).cause ?? error);
        if (UNTRUSTED.test(codeOf(error) ?? '')) {
          throw new DraglineError(`The certificate of ${this.location} is not trusted (${trouble}). Name its authority with --ca.`);
        }
      }
      if (attempt >= (call.attempts ?? this.attempts)) {
        throw new DraglineError(`Cannot reach ${this.location}: ${trouble}. Run the command again when it is back: nothing is lost.`);
      }
      await sleep(Math.min(LONGEST_PAUSE, FIRST_PAUSE * 2 ** (attempt - 1)) * (0.5 + Math.random()));
    }
  }

  /** A source that has worked before may only be down for a moment, so its failure is worth another attempt. */
  private async credentialsFrom(access: S3Access, afresh: boolean): Promise<Credentials> {
    try {
      const credentials = await access.credentials(afresh);
      this.hadCredentials = true;
      return credentials;
    } catch (error) {
      if (this.hadCredentials) throw new Error(`its credentials could not be renewed (${messageOf(error)})`);
      throw new UsageError(
        `There are no credentials for ${this.location} (${messageOf(error)}). ` +
          'Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY or AWS_PROFILE, or give this machine a role.',
      );
    }
  }

  private async send(call: Call, size: number, access: S3Access, credentials: Credentials): Promise<Reply> {
    const { method, name, query = {}, headers = {}, body } = call;
    const path = name === undefined ? '' : (this.folder + name).split('/').map(encodeURIComponent).join('/');
    const search = Object.entries(query).map(([key, value]) => `${key}=${encodeURIComponent(value)}`);
    const url = `${bucketUrl(this.bucket, access)}/${path}${search.length > 0 ? '?' : ''}${search.join('&')}`;
    // With the digest, the storage refuses a body that was damaged on the way.
    const checked = body ? { ...headers, 'content-md5': createHash('md5').update(body).digest('base64') } : headers;
    const signing = { ...credentials, region: access.region, service: 's3', cache: this.signingKeys };
    const signed = await new AwsV4Signer({ ...signing, url, method, headers: checked }).sign();
    const signal = AbortSignal.timeout(TIMEOUT + Math.ceil(size / SLOWEST_LINK));
    const agent = signed.url.protocol === 'https:' ? access.agent : undefined;
    return exchange(signed.url, { method, headers: Object.fromEntries(signed.headers), agent, signal }, body);
  }
}
