import { DraglineError } from '../base/errors.ts';
import { ChunkedBody } from './body.ts';
import { parseHead } from './head.ts';

export interface ParsedResponse {
  status: number;
  headers: Record<string, string>;
  /** Without chunk framing, and still content-encoded. */
  body: Buffer;
}

/** Reads an archived response. The record says where the body ends, so Content-Length is not consulted and a plain body is not copied. */
export function parseResponse(message: Buffer): ParsedResponse {
  if (message.toString('latin1', 0, 4).toUpperCase() !== 'HTTP') throw new DraglineError('The archived record is not an HTTP response.');
  let bodyAt = message.indexOf('\n') + 1;
  while (bodyAt > 0 && message[bodyAt + (message[bodyAt] === 13 ? 1 : 0)] !== 10) bodyAt = message.indexOf('\n', bodyAt) + 1;
  bodyAt = bodyAt === 0 ? message.length : message.indexOf('\n', bodyAt) + 1;

  const { status, headers, chunked } = parseHead(message.toString('latin1', 0, bodyAt));
  if (!chunked) return { status, headers, body: message.subarray(bodyAt) };
  const chunks = new ChunkedBody(message.length);
  return { status, headers, body: (chunks.push(message, bodyAt, message.length) ?? chunks.interrupt('end')).body };
}
