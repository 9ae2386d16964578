import { ByteReader, drain } from '../base/byte-reader.ts';
import { DraglineError } from '../base/errors.ts';
import { ChunkedBody } from './body.ts';
import { type Head, parseHead } from './head.ts';

export interface ParsedResponse {
  status: number;
  headers: Record<string, string>;
  /** Without chunk framing, and still content-encoded. */
  body: Buffer;
}

export const LONGEST_HEAD: number = 257 * 1024;
const LONGEST_SIZE_LINE = 8192;

/** The head of an archived response, and where its body begins. */
export function parseArchivedHead(message: Buffer): { head: Head; bodyAt: number } {
  if (message.toString('latin1', 0, 4).toUpperCase() !== 'HTTP') throw new DraglineError('The archived record is not an HTTP response.');
  let bodyAt = message.indexOf('\n') + 1;
  while (bodyAt > 0 && message[bodyAt + (message[bodyAt] === 13 ? 1 : 0)] !== 10) bodyAt = message.indexOf('\n', bodyAt) + 1;
  bodyAt = bodyAt === 0 ? message.length : message.indexOf('\n', bodyAt) + 1;
  return { head: parseHead(message.toString('latin1', 0, bodyAt)), bodyAt };
}

/** Reads an archived response. The record says where the body ends, so Content-Length is not consulted and a plain body is not copied. */
export function parseResponse(message: Buffer): ParsedResponse {
  const { head, bodyAt } = parseArchivedHead(message);
  const { status, headers } = head;
  if (!head.chunked) return { status, headers, body: message.subarray(bodyAt) };
  const chunks = new ChunkedBody(message.length);
  return { status, headers, body: (chunks.push(message, bodyAt, message.length) ?? chunks.interrupt('end')).body };
}

/** The data of the chunks that begin here. Returns whether they came to their proper end. */
export async function* unchunked(reader: ByteReader): AsyncGenerator<Buffer, boolean> {
  for (;;) {
    const ahead = (await reader.peek(LONGEST_SIZE_LINE)).subarray(0, LONGEST_SIZE_LINE);
    const lineEnd = ahead.indexOf('\n') + 1 || ahead.length;
    const digits = /^[ \t]*([\da-f]{1,16})[ \t]*(?:[;\r\n]|$)/i.exec(ahead.toString('latin1', 0, lineEnd))?.[1];
    if (digits === undefined) return false;
    reader.skip(lineEnd);
    const size = Number.parseInt(digits, 16);
    if (size === 0) return true;
    yield* reader.take(size);
    await reader.skipAll([13, 10]);
  }
}

/** The `body` that `parseResponse` would give, for a message that is too large for memory. The message is read to its end. */
export async function* streamBody(message: AsyncIterable<Buffer>): AsyncGenerator<Buffer, void> {
  const reader = new ByteReader(message);
  try {
    const { head, bodyAt } = parseArchivedHead(await reader.peek(LONGEST_HEAD));
    reader.skip(bodyAt);
    yield* head.chunked ? unchunked(reader) : reader.take();
    await drain(reader.take());
  } finally {
    await reader.close();
  }
}
