// An archive in S3, or in any storage that speaks its protocol.
import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { AwsV4Signer } from 'aws4fetch';
import { DraglineError, messageOf, UsageError } from '../base/errors.ts';
import { unescapeXml } from '../scan/xml.ts';
import type { RecordPlace } from './place.ts';
import type { ArchiveFile, Volume } from './volume.ts';

interface Call {
  method: 'GET' | 'PUT' | 'DELETE';
  /** A file's name, or none for the bucket itself. */
  name?: string;
  query?: Record<string, string>;
  headers?: Record<string, string>;
  body?: Buffer;
  /** The statuses, other than success, that the caller knows what to do with. */
  expected?: number[];
}

interface Reply {
  status: number;
  body: Buffer;
}

const ATTEMPTS = 9;
const FIRST_PAUSE = 200;
const LONGEST_PAUSE = 10_000;
const TIMEOUT = 30_000;
/** Bytes a millisecond: an upload or a download gets more time in proportion to its size. */
const SLOWEST_LINK = 100;
const PASSING_FAULTS = /^(RequestTimeout|ConditionalRequestConflict|BadDigest|IncompleteBody|XAmzContentSHA256Mismatch)$/;

function textsOf(xml: string, tag: string): string[] {
  return Array.from(xml.matchAll(new RegExp(`<${tag}>(.*?)</${tag}>`, 'gs')), ([, text]) => text);
}

const faultOf = ({ body }: Reply): string => textsOf(body.toString(), 'Code')[0] ?? '';

export class Bucket implements Volume {
  readonly appendable = false;
  readonly commitEvery = { ms: 10_000, bytes: 64e6 };
  private readonly url: string;
  /** What every key begins with. */
  private readonly folder: string;
  private readonly signing: { accessKeyId: string; secretAccessKey: string; sessionToken?: string; region: string };
  private readonly signingKeys = new Map<string, ArrayBuffer>();
  private readonly attempts: number;

  constructor(
    readonly location: string,
    env: NodeJS.ProcessEnv,
  ) {
    const [bucket, ...path] = location.slice('s3://'.length).split('/').filter(Boolean);
    if (!/^[\w.-]+$/.test(bucket ?? '')) throw new UsageError(`"${location}" names no bucket. Write it as s3://BUCKET/PATH.`);
    const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = env;
    if (!accessKeyId || !secretAccessKey) throw new UsageError(`Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY to use ${location}.`);
    const region = env.AWS_REGION || env.AWS_DEFAULT_REGION || 'us-east-1';
    const endpoint = env.AWS_ENDPOINT_URL_S3 || env.AWS_ENDPOINT_URL;
    if (endpoint && !(/^https?:\/\//i.test(endpoint) && URL.canParse(endpoint))) {
      throw new UsageError(`AWS_ENDPOINT_URL takes a URL such as https://storage.example.org, not "${endpoint}".`);
    }
    // Amazon's certificate covers a bucket as a host name only if it has no dots.
    const amazon = bucket.includes('.') ? `https://s3.${region}.amazonaws.com/${bucket}` : `https://${bucket}.s3.${region}.amazonaws.com`;
    this.url = endpoint ? `${endpoint.replace(/\/+$/, '')}/${bucket}` : amazon;
    this.folder = path.map((part) => `${part}/`).join('');
    this.signing = { accessKeyId, secretAccessKey, sessionToken: env.AWS_SESSION_TOKEN || undefined, region };
    this.attempts = Number(env.AWS_MAX_ATTEMPTS) >= 1 ? Number(env.AWS_MAX_ATTEMPTS) : ATTEMPTS;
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

  async write(name: string, _offset: number, pieces: Uint8Array[]): Promise<void> {
    const body = Buffer.concat(pieces);
    const { status } = await this.call({ method: 'PUT', name, body, headers: { 'if-none-match': '*' }, expected: [412, 501] });
    // Some storage knows no conditional writes.
    if (status === 501) await this.call({ method: 'PUT', name, body });
    // The file may be our own, from an attempt whose answer was lost.
    if (status === 412 && !(await this.read({ file: name, offset: 0, length: body.length + 1 }))?.equals(body)) {
      throw new DraglineError(`${name} is in ${this.location} already. Give each crawl an --archive of its own.`);
    }
  }

  /** Through memory, which is safe because a file here is never much larger than one commit. */
  async copy(from: RecordPlace, name: string): Promise<void> {
    const body = await this.read(from);
    if (body?.length !== from.length)
      throw new DraglineError(`${from.file} in ${this.location} is missing, or shorter than was committed.`);
    await this.call({ method: 'PUT', name, body });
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

  async close(): Promise<void> {}

  /** Tries again while the storage cannot be reached or reports a fault of its own. */
  private async call(call: Call, size = call.body?.length ?? 0): Promise<Reply> {
    for (let attempt = 1; ; attempt++) {
      let trouble: string;
      try {
        const reply = await this.send(call, size);
        const fault = reply.status < 300 ? '' : faultOf(reply);
        if (reply.status < 300 || (call.expected?.includes(reply.status) && fault !== 'NoSuchBucket')) return reply;
        trouble = `${reply.status} ${fault}`.trim();
        if (reply.status < 500 && reply.status !== 429 && !PASSING_FAULTS.test(fault)) {
          throw new DraglineError(`${this.location} answered ${trouble}. Check the bucket's name, AWS_REGION and the keys' rights.`);
        }
      } catch (error) {
        if (error instanceof DraglineError) throw error;
        trouble = messageOf((error as Error).cause ?? error);
      }
      if (attempt >= this.attempts) {
        throw new DraglineError(`Cannot reach ${this.location}: ${trouble}. Run the command again when it is back: nothing is lost.`);
      }
      await sleep(Math.min(LONGEST_PAUSE, FIRST_PAUSE * 2 ** (attempt - 1)) * (0.5 + Math.random()));
    }
  }

  private async send({ method, name, query = {}, headers = {}, body }: Call, size: number): Promise<Reply> {
    const path = name === undefined ? '' : (this.folder + name).split('/').map(encodeURIComponent).join('/');
    const search = Object.entries(query).map(([key, value]) => `${key}=${encodeURIComponent(value)}`);
    const url = `${this.url}/${path}${search.length > 0 ? '?' : ''}${search.join('&')}`;
    // With the digest, the storage refuses a body that was damaged on the way.
    const checked = body ? { ...headers, 'content-md5': createHash('md5').update(body).digest('base64') } : headers;
    const signed = await new AwsV4Signer({ ...this.signing, service: 's3', cache: this.signingKeys, url, method, headers: checked }).sign();
    const signal = AbortSignal.timeout(TIMEOUT + Math.ceil(size / SLOWEST_LINK));
    const response = await fetch(signed.url, { method, headers: signed.headers, body, signal, redirect: 'manual' });
    return { status: response.status, body: Buffer.from(await response.arrayBuffer()) };
  }
}
