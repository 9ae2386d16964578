import fs from 'node:fs';
import { type Handler, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import { methodNotAllowed } from 'hono/method-not-allowed';
import { builtFile } from '../base/built.ts';
import { messageOf, UsageError } from '../base/errors.ts';
import { formatSize } from '../base/units.ts';
import { type Endpoint, respond } from './endpoint.ts';
import { FRAME_PATH, loopbackNamesOnly, ownPagesOnly, strictHeaders, tokenOnly } from './guard.ts';

const LARGEST_BODY = 2_000_000;

/** The only answers that a browser may run or draw. All that was crawled leaves as JSON, or as a file to save. */
const FILES = [
  { path: '/', file: 'index.html', type: 'text/html' },
  { path: '/ui/main.js', file: 'main.js', type: 'text/javascript' },
  { path: '/ui/main.css', file: 'main.css', type: 'text/css' },
  { path: '/ui/icon.svg', file: 'icon.svg', type: 'image/svg+xml' },
];

function tooLarge(): never {
  throw new HTTPException(413, { message: `The body is over ${formatSize(LARGEST_BODY)}. Send it in parts.` });
}

export function createApp(endpoints: Endpoint[], token: string | undefined, sendDownload?: Handler): Hono {
  const app = new Hono();
  app.use(strictHeaders, ownPagesOnly, async (context, next) => {
    context.header('cache-control', 'no-store');
    await next();
  });
  // A rebound name gains nothing without the token, so with one the server may go by any name.
  if (token === undefined) app.use(loopbackNamesOnly);
  app.use(
    methodNotAllowed({
      app,
      onMethodNotAllowed: (context, methods) => context.json({ error: `Use ${methods[0]} here.` }, 405, { allow: methods.join(', ') }),
    }),
  );

  // These hold nothing of the crawl, and a browser needs them to ask for the token.
  for (const { path, file, type } of FILES) {
    app.get(path, async (context) =>
      context.body(await fs.promises.readFile(builtFile(`dashboard/${file}`)), 200, { 'content-type': `${type}; charset=utf-8` }),
    );
  }
  // A frame with no origin may not ask for a script, so its own comes within it.
  app.get(FRAME_PATH, async (context) => {
    const picker = await fs.promises.readFile(builtFile('dashboard/picker.js'), 'utf8');
    return context.html(`<!doctype html><script type="module" nonce="${context.get('secureHeadersNonce')}">${picker}</script>`);
  });
  // The ticket was given to a request that had the token.
  if (sendDownload) app.get('/ui/download/:ticket', sendDownload);

  if (token !== undefined) app.use(tokenOnly(token));
  app.use(bodyLimit({ maxSize: LARGEST_BODY, onError: tooLarge }));
  for (const endpoint of endpoints) app[endpoint.method](endpoint.path, (context) => respond(endpoint, context));

  app.notFound((context) => context.json({ error: 'There is nothing here. /api/openapi.json lists what there is.' }, 404));
  app.onError((error, context) => {
    const status = error instanceof HTTPException ? error.status : error instanceof UsageError ? 400 : 500;
    return context.json({ error: messageOf(error) }, status);
  });
  return app;
}
