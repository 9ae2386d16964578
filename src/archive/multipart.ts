// S3's way to make a file that is too large for one request. It appears whole or not at all.
import { DraglineError } from '../base/errors.ts';
import { unescapeXml } from '../scan/xml.ts';
import { chunksOf, inRuns, type Piece, sizeOf } from './pieces.ts';
import { type Call, type Reply, textsOf } from './s3-call.ts';

export const PART_SIZE: number = 16 * 2 ** 20;
const MOST_PARTS = 10_000;

type Send = (call: Call, size?: number) => Promise<Reply>;

function abort(send: Send, name: string, uploadId: string): Promise<Reply> {
  return send({ method: 'DELETE', name, query: { uploadId }, expected: [403, 404] });
}

/**
 * False if it is in doubt whose file has the name now: one was there already and `mayReplace` is false, or an answer was lost.
 */
export async function uploadInParts(send: Send, name: string, pieces: Piece[], mayReplace: boolean): Promise<boolean> {
  const [id] = textsOf((await send({ method: 'POST', name, query: { uploads: '' } })).body.toString(), 'UploadId');
  if (!id) throw new DraglineError(`The archive's storage takes no upload in parts, which ${name} needs.`);
  const uploadId = unescapeXml(id);
  const size = sizeOf(pieces);
  let isDone = false;
  try {
    const parts: string[] = [];
    for await (const run of inRuns(chunksOf(pieces), Math.max(PART_SIZE, Math.ceil(size / MOST_PARTS)))) {
      const partNumber = String(parts.length + 1);
      const { etag } = await send({ method: 'PUT', name, query: { partNumber, uploadId }, body: Buffer.concat(run) });
      parts.push(`<Part><PartNumber>${partNumber}</PartNumber><ETag>${etag}</ETag></Part>`);
    }
    const body = Buffer.from(`<CompleteMultipartUpload>${parts.join('')}</CompleteMultipartUpload>`);
    const complete: Call = { method: 'POST', name, query: { uploadId }, body, expected: [404] };
    let reply = await send(mayReplace ? complete : { ...complete, headers: { 'if-none-match': '*' }, expected: [404, 412, 501] }, size);
    // Some storage knows no conditional writes.
    if (reply.status === 501) reply = await send(complete, size);
    isDone = reply.status < 300;
    return isDone;
  } finally {
    // What this cannot remove, `abortUploads` does at the next start.
    if (!isDone) await abort((call) => send({ ...call, attempts: 1 }), name, uploadId).catch(() => {});
  }
}

/** Removes the parts that killed runs left, which no listing shows and which are paid for. Keys without that right leave them. */
export async function abortUploads(send: Send, folder: string, prefix: string): Promise<void> {
  const { body } = await send({ method: 'GET', query: { uploads: '', prefix: folder + prefix }, expected: [400, 403, 404, 405, 501] });
  for (const upload of textsOf(body.toString(), 'Upload')) {
    const [key, uploadId] = ['Key', 'UploadId'].map((tag) => unescapeXml(textsOf(upload, tag)[0] ?? ''));
    if (key.startsWith(folder + prefix)) await abort(send, key.slice(folder.length), uploadId);
  }
}
