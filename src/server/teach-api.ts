// What the Teach screen asks.
import { z } from 'zod';
import { type Endpoint, flagInput, get, post, urlInput } from './endpoint.ts';
import type { Views } from './views/threads.ts';

const MOST_FIELDS = 30;
const MOST_MARKS = 20;

const page = { url: urlInput, version: z.int().min(0) };
const mark = { ...page, node: z.int().min(0).nullable(), text: z.string().trim().min(1).max(10_000).optional() };
const field = z.object({
  name: z.string().min(1).max(100),
  kind: z.enum(['text', 'number', 'date', 'link', 'picture']),
  several: z.boolean(),
  marks: z.array(z.object(mark)).min(1).max(MOST_MARKS, `a field takes ${MOST_MARKS} marks at most`),
});
const lesson = z.object({
  isList: z.boolean(),
  match: z.string().max(10_000).optional(),
  readsAll: z.boolean().optional(),
  fields: z.array(field).min(1).max(MOST_FIELDS, `a lesson has ${MOST_FIELDS} fields at most`),
});

export function teachApi(views: Views): Endpoint[] {
  return [
    get('teach/page', { url: urlInput, fresh: flagInput }, ({ url, fresh }) => views.lessons('show', url, fresh)),
    post('teach/guess', mark, (pointed) => views.lessons('guess', pointed)),
    post('teach/learn', { lesson, opened: z.object(page) }, ({ lesson, opened }) => views.lessons('learn', lesson, opened)),
  ];
}
