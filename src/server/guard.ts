// Who may ask. Any web page can make a browser send requests to loopback, so listening there is no protection by itself.
import { createHash, timingSafeEqual } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { NONCE, secureHeaders } from 'hono/secure-headers';

const LOOPBACK = /^(?:localhost|127(?:\.\d{1,3}){3}|::1|\[::1\])$/i;

export const isLoopback = (hostname: string): boolean => LOOPBACK.test(hostname);

/** Digests have one length, so the comparison takes the same time whatever was sent. */
function isSameSecret(given: string, secret: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(given), digest(secret));
}

const forbidden = (message: string): HTTPException => new HTTPException(403, { message });

/** Stops DNS rebinding, where another site points its own name at loopback. Any port will do, so that tunnels work. */
export const loopbackNamesOnly: MiddlewareHandler = async ({ req }, next) => {
  const hostname = (req.header('host') ?? '').replace(/:\d+$/, '');
  if (!isLoopback(hostname)) throw forbidden('Without a token, this server answers only to localhost and loopback addresses.');
  await next();
};

/** Another site may link to the dashboard, and do nothing else. */
export const ownPagesOnly: MiddlewareHandler = async ({ req }, next) => {
  const origin = req.header('origin');
  const foreign =
    origin === undefined
      ? req.path !== '/' && /^(?:cross|same)-site$/.test(req.header('sec-fetch-site') ?? '')
      : URL.parse(origin)?.host !== req.header('host')?.toLowerCase();
  if (foreign) throw forbidden('This server does not answer pages from other sites.');
  await next();
};

export function tokenOnly(token: string): MiddlewareHandler {
  return async (context, next) => {
    const given = /^Bearer +(\S+)$/i.exec(context.req.header('authorization') ?? '')?.[1] ?? '';
    if (!isSameSecret(given, token)) {
      context.header('www-authenticate', 'Bearer realm="dragline"');
      throw new HTTPException(401, { message: 'The token is missing or wrong. Send it as "Authorization: Bearer TOKEN".' });
    }
    await next();
  };
}

/** With Trusted Types and no policy, the browser refuses to turn any string into markup or script. */
const NOTHING_ALLOWED = {
  defaultSrc: ["'none'"],
  baseUri: ["'none'"],
  formAction: ["'none'"],
  requireTrustedTypesFor: ["'script'"],
  trustedTypes: ["'none'"],
};
const SELF = ["'self'"];

const dashboardHeaders = secureHeaders({
  contentSecurityPolicy: {
    ...NOTHING_ALLOWED,
    ...{ scriptSrc: SELF, styleSrc: SELF, imgSrc: SELF, connectSrc: SELF, frameSrc: SELF },
    frameAncestors: ["'none'"],
  },
  strictTransportSecurity: false,
  xFrameOptions: 'DENY',
});

/** Where stored pages are drawn. The sandbox takes its origin away, and it may load nothing and run no script but ours. */
export const FRAME_PATH = '/ui/frame';

const frameHeaders = secureHeaders({
  contentSecurityPolicy: {
    ...NOTHING_ALLOWED,
    sandbox: ['allow-scripts'],
    scriptSrc: [NONCE],
    styleSrc: ["'unsafe-inline'", 'data:'],
    imgSrc: ['data:'],
    fontSrc: ['data:'],
    frameAncestors: SELF,
  },
  strictTransportSecurity: false,
  xFrameOptions: 'SAMEORIGIN',
});

export const strictHeaders: MiddlewareHandler = (context, next) =>
  (context.req.path === FRAME_PATH ? frameHeaders : dashboardHeaders)(context, next);
