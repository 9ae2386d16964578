import fs from 'node:fs';
import { unusedPorts } from '../../test/support/ports.ts';
import type { Certificate } from './certificate.ts';
import { type Cost, inScratch, launch, measure, waitUntil } from './process.ts';

/** Not 127.0.0.1: manuals link to services there, and a crawler that compares hosts but not ports would follow. */
export const ADDRESS = '127.0.9.1';

export interface Site {
  root: string;
  /** With a certificate the site is served over TLS, from files that are already gzipped. */
  tls?: Certificate;
}

export interface Crawl extends Cost {
  /** Distinct HTML pages that the server sent. */
  pages: number;
}

function configuration(dir: string, port: number, { root, tls }: Site): string {
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${dir};`).join(' ');
  const secure = tls && `ssl_certificate ${tls.certFile}; ssl_certificate_key ${tls.keyFile}; ssl_protocols TLSv1.3; gzip_static always;`;
  return `daemon off; master_process off; pid ${dir}/nginx.pid; events {}
    http {
      include /etc/nginx/mime.types; ${temporary} sendfile on; keepalive_requests 1000000;
      log_format short '$status $request_uri $sent_http_content_type'; access_log ${dir}/nginx.log short buffer=256k;
      server { listen ${ADDRESS}:${port} ${tls ? 'ssl' : ''}; root ${root}; ${secure ?? ''} }
    }`;
}

/** Runs one crawler, in an empty folder, against a fresh nginx. The pages are counted from the server's log. */
export function crawlFromNginx(site: Site, command: (url: string) => string[], exitCodes = [0]): Promise<Crawl> {
  return inScratch(async (dir) => {
    const [port] = await unusedPorts(1, ADDRESS);
    fs.writeFileSync(`${dir}/nginx.conf`, configuration(dir, port, site));
    const nginx = launch(['nginx', '-e', 'stderr', '-c', `${dir}/nginx.conf`], dir);
    let cost: Cost;
    try {
      await Promise.race([nginx.ended, waitUntil(() => fs.existsSync(`${dir}/nginx.pid`), 'nginx', 5)]);
      cost = await measure(command(`${site.tls ? 'https' : 'http'}://${ADDRESS}:${port}/index.html`), dir, exitCodes);
    } finally {
      nginx.child.kill('SIGQUIT');
      await nginx.ended;
    }
    const sent = fs.readFileSync(`${dir}/nginx.log`, 'utf8').matchAll(/^200 (\S+) text\/html/gm);
    return { ...cost, pages: new Set([...sent].map(([, uri]) => uri)).size };
  });
}

/** Writes the page at which every crawl starts. */
export function writeIndex(root: string, paths: string[]): string {
  const html = `<!doctype html><html><body>${paths.map((to) => `<a href="${to}">${to}</a>`).join('\n')}</body></html>`;
  fs.writeFileSync(`${root}/index.html`, html);
  return html;
}
