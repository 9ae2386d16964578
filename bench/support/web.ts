// Many hosts on loopback addresses, with a name server that knows only them.
import dgram from 'node:dgram';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net, { type AddressInfo } from 'node:net';
import type { Certificate } from './certificate.ts';

export interface WebPlan {
  addresses: number;
  /** With a certificate, hosts are `siteN.bench.test`, so that one wildcard covers them. Without, each is a domain: `siteN.test`. */
  tls?: Certificate;
  /** `site` is the number in the host's name. */
  serve(site: number, request: http.IncomingMessage, response: http.ServerResponse): void;
}

export interface Web {
  url(site: number, path?: string): string;
  /** The flags that point Dragline at this web. */
  flags: string[];
  /** Writes a list of the first `count` sites into `dir`, and returns the flags that name it. */
  seeds(dir: string, count: number): string[];
}

const siteNumber = (host = ''): number => Number(/^site(\d+)/i.exec(host)?.[1]);
const addressOf = (index: number): number[] => [127, 1, Math.floor(index / 250), 1 + (index % 250)];

/** True for robots.txt and the guess at a sitemap, which these sites do not have. */
export const isHousekeeping = (request: http.IncomingMessage): boolean => /\.(txt|xml)$/.test(request.url ?? '');

function answerQuestion(query: Buffer, addresses: number): Buffer {
  const typeAt = query.indexOf(0, 12) + 1;
  const site = siteNumber(query.toString('latin1', 13, typeAt));
  const known = !Number.isNaN(site);
  const record = known && query.readUInt16BE(typeAt) === 1 ? [0xc0, 12, 0, 1, 0, 1, 0, 0, 1, 44, 0, 4, ...addressOf(site % addresses)] : [];
  const reply = Buffer.concat([query.subarray(0, typeAt + 4), Buffer.from(record)]).fill(0, 6, 12);
  reply.writeUInt16BE(known ? 0x8180 : 0x8183, 2);
  reply.writeUInt16BE(record.length > 0 ? 1 : 0, 6);
  return reply;
}

export async function withWeb<Result>({ addresses, tls, serve }: WebPlan, work: (web: Web) => Promise<Result>): Promise<Result> {
  const respond: http.RequestListener = (request, response) => {
    response.setHeader('content-type', 'text/html; charset=utf-8');
    if (isHousekeeping(request)) response.statusCode = 404;
    serve(siteNumber(request.headers.host), request, response);
  };
  const server = tls
    ? https.createServer({ cert: fs.readFileSync(tls.certFile), key: fs.readFileSync(tls.keyFile) }, respond)
    : http.createServer(respond);
  const listeners: net.Server[] = [];
  const names = dgram.createSocket({ type: 'udp4', recvBufferSize: 2 ** 22 });
  names.on('message', (query, sender) => names.send(answerQuestion(query, addresses), sender.port, sender.address));

  try {
    await once(names.bind(0, '127.0.0.1'), 'listening');
    let port = 0;
    // A listener for each address, since one on 0.0.0.0 would be open to the network.
    for (let index = 0; index < addresses; index++) {
      const listener = net.createServer({ noDelay: true }, (socket) => server.emit('connection', socket));
      listeners.push(listener);
      await once(listener.listen(port, addressOf(index).join('.')), 'listening');
      port = (listener.address() as AddressInfo).port;
    }
    const url = (site: number, path = '/'): string => `${tls ? `https://site${site}.bench` : `http://site${site}`}.test:${port}${path}`;
    const seeds = (dir: string, count: number): string[] => {
      fs.writeFileSync(`${dir}/seeds.txt`, Array.from({ length: count }, (_, site) => `${url(site)}\n`).join(''));
      return ['--seeds', `${dir}/seeds.txt`];
    };
    return await work({ url, seeds, flags: ['--dns', `127.0.0.1:${names.address().port}`, ...(tls ? ['--ca', tls.certFile] : [])] });
  } finally {
    names.close();
    for (const listener of listeners) listener.close();
  }
}
