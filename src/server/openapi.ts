import { z } from 'zod';
import { VERSION } from '../base/built.ts';
import type { Endpoint } from './endpoint.ts';

const FAULTS = {
  400: 'The input is wrong.',
  401: 'The server has a token, and the request lacks it.',
  403: 'The Host or the Origin is foreign.',
  413: 'The body is too large.',
  503: 'Too many requests are waiting.',
  default: 'The crawl could not be read or changed.',
};

/** Read as input, an object may have more fields than it names, which leaves later releases free to add some. */
function schemaOf(type: z.ZodType): z.core.JSONSchema.BaseSchema {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(type, { io: 'input' });
  return schema;
}

const content = (schema: object, mediaType = 'application/json'): object => ({ content: { [mediaType]: { schema } } });

function describeInput({ method, input }: Endpoint): object {
  const schema = schemaOf(input);
  if (method === 'post') return { requestBody: { required: true, ...content(schema) } };
  const { properties = {}, required = [] } = schema;
  return {
    parameters: Object.entries(properties).map(([name, schema]) => ({ name, in: 'query', required: required.includes(name), schema })),
  };
}

export function describeApi(endpoints: Endpoint[]): Record<string, unknown> {
  const fault = content({ $ref: '#/components/schemas/Fault' });
  const faults = Object.fromEntries(Object.entries(FAULTS).map(([status, description]) => [status, { description, ...fault }]));
  const paths: Record<string, Record<string, object>> = {};
  for (const endpoint of endpoints) {
    if (!endpoint.about) continue;
    const { id, summary, output, mediaType } = endpoint.about;
    const responses = { 200: { description: 'Done.', ...content(schemaOf(output), mediaType) }, ...faults };
    paths[endpoint.path] = {
      ...paths[endpoint.path],
      [endpoint.method]: { operationId: id, summary, ...describeInput(endpoint), responses },
    };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Dragline', version: VERSION, description: 'Watch a crawl, add to it, and ask about its pages.' },
    paths,
    security: [{}, { token: [] }],
    components: {
      schemas: { Fault: schemaOf(z.object({ error: z.string().describe('The cause, for people to read.') })) },
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
    },
  };
}
