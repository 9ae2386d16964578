// An endpoint is declared once. Its route, the check of its input and its OpenAPI description all come from that.
import type { Context } from 'hono';
import { z } from 'zod';
import { UsageError } from '../base/errors.ts';

export interface Endpoint<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodType = z.ZodType> {
  /** A GET reads its input from the query, and a POST from a JSON body. */
  method: 'get' | 'post';
  path: string;
  input: Input;
  /** Only a public endpoint has this, and only those are described. */
  about?: { id: string; summary: string; output: Output; mediaType?: string };
  /** `gone` aborts if the client stops waiting. */
  answer(input: z.output<Input>, gone: AbortSignal): Promise<z.output<Output>>;
}

/** Ties the types of `answer` to the schemas beside it. */
export function endpoint<Input extends z.ZodObject, Output extends z.ZodType>(declared: Endpoint<Input, Output>): Endpoint {
  return declared;
}

type Route = <Shape extends z.ZodRawShape>(name: string, shape: Shape, answer: Endpoint<z.ZodObject<Shape>>['answer']) => Endpoint;

/** Endpoints that only the dashboard asks. None of them is promised to other programs. */
export const get: Route = (name, shape, answer) => endpoint({ method: 'get', path: `/ui/${name}`, input: z.object(shape), answer });
export const post: Route = (name, shape, answer) => endpoint({ method: 'post', path: `/ui/${name}`, input: z.object(shape), answer });

export const urlInput: z.ZodString = z.string({ error: 'a URL is needed' }).min(1).max(8192);

export const flagInput: z.ZodDefault<z.ZodType<boolean, string>> = z.stringbool().default(false);

export const countInput = (least: number, most: number, preset: number): z.ZodDefault<z.ZodCoercedNumber> =>
  z.coerce
    .number({ error: `a whole number from ${least} to ${most} is needed` })
    .int()
    .min(least)
    .max(most)
    .default(preset);

async function bodyOf({ req }: Context): Promise<unknown> {
  const text = await req.text();
  try {
    return JSON.parse(text);
  } catch {
    throw new UsageError('The body is not JSON.');
  }
}

/** PostgreSQL refuses a NUL in text, and no URL or query has a use for one. */
const holdsNul = (input: object): boolean => Object.values(input).some((value) => String(value).includes('\0'));

export function checked({ method, input }: Endpoint, given: unknown): z.output<z.ZodObject> {
  const parsed = input.safeParse(given);
  if (!parsed.success) {
    const [{ path, message }] = parsed.error.issues;
    throw new UsageError(`${z.core.toDotPath(path) || (method === 'get' ? 'The query' : 'The body')}: ${message}.`);
  }
  if (holdsNul(parsed.data)) throw new UsageError('The request holds a NUL character.');
  return parsed.data;
}

export async function respond(asked: Endpoint, context: Context): Promise<Response> {
  const { method, about, answer } = asked;
  const result = await answer(checked(asked, method === 'get' ? context.req.query() : await bodyOf(context)), context.req.raw.signal);
  if (about?.mediaType) return context.body(String(result), 200, { 'content-type': about.mediaType });
  return context.json(result);
}
