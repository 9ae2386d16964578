import net from 'node:net';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { UsageError } from '../../src/base/errors.ts';
import { createApp } from '../../src/server/app.ts';
import { endpoint } from '../../src/server/endpoint.ts';
import { serve } from '../../src/server/index.ts';
import { listen } from '../net/support.ts';

function answer(headers, { token = undefined, path = '/api/status' } = {}) {
  const app = createApp([endpoint({ method: 'get', path: '/api/status', input: z.object({}), answer: async () => ({}) })], token);
  return app.request(path, { headers: { host: 'localhost:7373', ...headers } });
}

describe('without a token', () => {
  it.each([
    [200, {}],
    [200, { host: '127.0.0.1:9000' }],
    [200, { host: '[::1]:7373', origin: 'http://[::1]:7373' }],
    [200, { origin: 'http://localhost:7373', 'sec-fetch-site': 'same-origin' }],
    [403, { host: 'other.test' }],
    [403, { host: 'other.test:7373', origin: 'http://other.test:7373' }],
    [403, { host: '127.0.0.1.other.test' }],
    [403, { host: 'localhost:7373@other.test' }],
    [403, { host: '' }],
    [403, { origin: 'http://other.test' }],
    [403, { origin: 'http://localhost:3000' }],
    [403, { origin: 'null' }],
    [403, { 'sec-fetch-site': 'cross-site' }],
    [403, { 'sec-fetch-site': 'same-site' }],
  ])('answers %i to %j', async (status, headers) => {
    expect((await answer(headers)).status).toBe(status);
  });

  it('lets another site link to the dashboard, under a strict policy', async () => {
    const { status, headers } = await answer({ 'sec-fetch-site': 'cross-site' }, { path: '/' });
    expect(status).toBe(200);
    expect(headers.get('content-security-policy')).toMatch(/^default-src 'none'(?!.*(unsafe|\*|https?:)).*frame-ancestors 'none'/);
    expect(headers.get('x-content-type-options')).toBe('nosniff');
  });
});

describe('with a token', () => {
  it.each([
    [200, '/api/status', { authorization: 'Bearer sesame', host: 'crawler.test' }],
    [200, '/', { host: 'crawler.test' }],
    [401, '/api/status', {}],
    [401, '/metrics', { authorization: 'Bearer sesam' }],
    [401, '/ui/pages', { authorization: 'sesame' }],
    [401, '/api/status?token=sesame', {}],
    [403, '/api/status', { authorization: 'Bearer sesame', origin: 'http://other.test' }],
  ])('answers %i at %s to %j', async (status, path, headers) => {
    expect((await answer(headers, { token: 'sesame', path })).status).toBe(status);
  });
});

describe('starting', () => {
  const start = (options) => serve({ dir: 'crawl' }, { port: 0, ...options });

  it.each([
    [{ host: '0.0.0.0' }, /needs a token/],
    [{ host: '::' }, /needs a token/],
    [{ host: '', token: 'sesame' }, /--host takes an address/],
    [{ token: '' }, /not empty/],
    [{ port: '70000' }, /--port takes a whole number/],
  ])('refuses %j', async (options, message) => {
    await expect(start(options)).rejects.toSatisfy((error) => error instanceof UsageError && message.test(error.message));
  });

  it('names a port that is in use', async () => {
    const { port } = await listen(net.createServer());
    await expect(start({ port })).rejects.toThrow(`Port ${port} is in use`);
  });
});
