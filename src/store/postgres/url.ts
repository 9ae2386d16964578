// Reads `--db` as libpq would. The driver knows some of libpq's parameters, and would send the rest to the server, which refuses them.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { messageOf, UsageError } from '../../base/errors.ts';

export interface Address {
  /** For the driver. */
  url: string;
  /** Whether to go on without TLS where the server will not have it. */
  mayBePlain: boolean;
  applicationName: string;
  /** The schema that the URL's `search_path` names, if it has one. */
  schema: string | null;
  /** In seconds, and 0 for none. */
  keepAlive: number;
  connectTimeout: number;
}

const SSL_MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'];
/** The files for TLS: the variable that may name each, and where libpq looks for it otherwise. */
const TLS_FILES = {
  sslrootcert: ['PGSSLROOTCERT', 'root.crt'],
  sslcert: ['PGSSLCERT', 'postgresql.crt'],
  sslkey: ['PGSSLKEY', 'postgresql.key'],
};
/** These tune what Dragline sets for itself, or what Node has no setting for. Nothing is less safe without them. */
const IGNORED = [
  ...['keepalives_interval', 'keepalives_count', 'tcp_user_timeout', 'client_encoding', 'target_session_attrs', 'load_balance_hosts'],
  ...['sslcompression', 'sslsni', 'gssencmode', 'gsslib', 'gssdelegation', 'krbsrvname', 'ssl_min_protocol_version'],
];
/** To ignore one of these would be to connect elsewhere, or less safely, than was asked. */
const UNSUPPORTED =
  /^(?:(?:hostaddr|service|passfile|requirepeer|sslcrl|sslcrldir|sslpassword)=|gssencmode=require|ssl_min_protocol_version=TLSv1\.3)/;

function take(parameters: URLSearchParams, name: string): string | null {
  const value = parameters.get(name);
  parameters.delete(name);
  return value || null;
}

function takeSeconds(parameters: URLSearchParams, name: string): number | null {
  const value = take(parameters, name);
  if (value !== null && !/^\d+$/.test(value)) throw new UsageError(`In --db, ${name} takes a whole number, not "${value}".`);
  return value === null ? null : Number(value);
}

function settleTlsFiles(parameters: URLSearchParams, mode: string, env: NodeJS.ProcessEnv): void {
  const folder = process.platform === 'win32' ? path.join(env.APPDATA ?? '', 'postgresql') : path.join(os.homedir(), '.postgresql');
  for (const [name, [variable, usual]] of Object.entries(TLS_FILES)) {
    const given = take(parameters, name) ?? env[variable];
    // A root that is merely lying there must not turn the connections to every other server into failures, or into plain ones.
    const wanted = name !== 'sslrootcert' || mode.startsWith('verify');
    const file = given || (wanted && fs.existsSync(path.join(folder, usual)) ? path.join(folder, usual) : null);
    if (!file || mode === 'disable') continue;
    try {
      if (file !== 'system') fs.accessSync(file, fs.constants.R_OK);
    } catch (error) {
      throw new UsageError(`The file that ${name} names for --db cannot be read (${messageOf(error)}).`);
    }
    parameters.set(name, file);
  }
}

/** Returns the mode. A URL that names a certificate and no mode wants TLS. */
function settleTls(parameters: URLSearchParams, env: NodeJS.ProcessEnv): string {
  const ssl = take(parameters, 'ssl');
  const given = take(parameters, 'sslmode') ?? (ssl && ({ true: 'verify-full', false: 'disable' }[ssl] ?? ssl)) ?? env.PGSSLMODE;
  const namesFile = Object.keys(TLS_FILES).some((name) => parameters.has(name));
  const mode = given || (namesFile ? 'require' : 'prefer');
  if (!SSL_MODES.includes(mode)) throw new UsageError(`In --db, sslmode takes one of ${SSL_MODES.join(', ')}, not "${mode}".`);
  settleTlsFiles(parameters, mode, env);
  const settled = parameters.get('sslrootcert') === 'system' ? 'verify-full' : mode;
  parameters.set('sslmode', settled);
  return settled;
}

export function readAddress(url: string, env: NodeJS.ProcessEnv = process.env): Address {
  if (!/^postgres(ql)?:\/\//.test(url)) throw new UsageError('--db takes a URL such as postgres://user@host/database.');
  // `URL` cannot read a list of hosts.
  const [, place, query = ''] = /^([^?]*)(?:\?(.*))?$/s.exec(url) ?? [];
  const parameters = new URLSearchParams(query);
  for (const [name, value] of parameters) {
    if (UNSUPPORTED.test(`${name}=${value}`)) throw new UsageError(`Dragline does not support the parameter ${name} in --db.`);
  }
  for (const name of IGNORED) parameters.delete(name);
  const mode = settleTls(parameters, env);
  const [name, fallbackName] = [take(parameters, 'application_name'), take(parameters, 'fallback_application_name')];
  const idle = takeSeconds(parameters, 'keepalives_idle') || 10;
  const keepAlive = takeSeconds(parameters, 'keepalives') === 0 ? 0 : idle;
  const connectTimeout = takeSeconds(parameters, 'connect_timeout') ?? 5;
  const schema = take(parameters, 'search_path')?.split(',')[0].replaceAll('"', '').trim() ?? null;
  return {
    url: `${place}?${parameters}`,
    mayBePlain: mode === 'prefer' || mode === 'allow',
    applicationName: name ?? env.PGAPPNAME ?? fallbackName ?? 'dragline',
    schema,
    keepAlive,
    connectTimeout,
  };
}
