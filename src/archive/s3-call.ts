// One request to S3, and its answer.
import http from 'node:http';
import https from 'node:https';

export interface Call {
  method: 'GET' | 'PUT' | 'POST' | 'DELETE';
  /** A file's name, or none for the bucket itself. */
  name?: string;
  query?: Record<string, string>;
  headers?: Record<string, string>;
  body?: Buffer;
  /** The statuses, other than success, that the caller knows what to do with. */
  expected?: number[];
  /** In place of the usual number. */
  attempts?: number;
}

export interface Reply {
  status: number;
  /** Where Amazon says that the bucket is. */
  region: string | undefined;
  etag: string | undefined;
  body: Buffer;
}

export function textsOf(xml: string, tag: string): string[] {
  return Array.from(xml.matchAll(new RegExp(`<${tag}>(.*?)</${tag}>`, 'gs')), ([, text]) => text);
}

export function exchange(url: URL, options: https.RequestOptions, body: Buffer | undefined): Promise<Reply> {
  return new Promise((resolve, reject) => {
    const request = (url.protocol === 'https:' ? https : http).request(url, options, (response) => {
      const region = /^[a-z\d-]+$/.exec(String(response.headers['x-amz-bucket-region'] ?? ''))?.[0];
      response.toArray().then((chunks) => {
        const answer = Buffer.concat(chunks);
        // The joining of an upload's parts is answered with 200 before it is done, and its failure is then told in the body.
        const failedLate = options.method === 'POST' && response.statusCode === 200 && answer.includes('<Error>');
        resolve({ status: failedLate ? 500 : (response.statusCode ?? 0), region, etag: response.headers.etag, body: answer });
      }, reject);
    });
    request.on('error', reject).end(body);
  });
}
