import { execFileSync } from 'node:child_process';

export interface Certificate {
  certFile: string;
  keyFile: string;
}

/** A self-signed certificate, which crawlers are told to trust. `names` is as OpenSSL takes it: `IP:127.0.0.1`, `DNS:*.a.test`. */
export function makeCertificate(dir: string, names: string): Certificate {
  const [certFile, keyFile] = [`${dir}/cert.pem`, `${dir}/key.pem`];
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', keyFile];
  execFileSync('openssl', ['req', '-x509', ...key, '-subj', '/CN=bench', '-addext', `subjectAltName=${names}`, '-out', certFile], {
    stdio: 'ignore',
  });
  return { certFile, keyFile };
}
