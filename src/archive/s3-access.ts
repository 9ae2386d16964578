// Where a bucket is and how to sign for it, from the same variables and files that Amazon's own tools read.
import fs from 'node:fs';
import https from 'node:https';
import os from 'node:os';
import path from 'node:path';
import tls from 'node:tls';
import { messageOf, UsageError } from '../base/errors.ts';
import { usualAuthorities } from '../net/authorities.ts';

export interface Credentials {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
}

export interface S3Access {
  region: string;
  /** For a service other than Amazon's. */
  endpoint: string | undefined;
  /** Whether the bucket's name goes in the path or in the host name, if the user has said. */
  style: string | undefined;
  /** Trusts more authorities than the usual ones. */
  agent: https.Agent | undefined;
  /** Those that expire are renewed in time. `afresh` is for when the storage has refused the last ones. */
  credentials(afresh: boolean): Promise<Credentials>;
}

const DOMAINS: [RegExp, string][] = [
  [/^cn-/, 'amazonaws.com.cn'],
  [/^eusc-/, 'amazonaws.eu'],
];

export function bucketUrl(bucket: string, { region, endpoint, style }: Pick<S3Access, 'region' | 'endpoint' | 'style'>): string {
  const domain = DOMAINS.find(([regions]) => regions.test(region))?.[1] ?? 'amazonaws.com';
  const service = (endpoint ?? `https://s3.${region}.${domain}`).replace(/\/+$/, '');
  // Amazon's certificate covers a bucket as a host name only if it has no dots.
  const inHostName = style === 'virtual' || (style !== 'path' && !endpoint && /^[a-z\d-]+$/.test(bucket));
  return inHostName ? service.replace('://', `://${bucket}.`) : `${service}/${bucket}`;
}

/** The chosen profile's settings. The SDK is loaded only if there is a file for it to read. */
async function readProfile(): Promise<Record<string, string | undefined>> {
  if (!fs.existsSync(process.env.AWS_CONFIG_FILE || path.join(os.homedir(), '.aws', 'config'))) return {};
  const { getProfileName, parseKnownFiles } = await import('@smithy/core/config');
  return (await parseKnownFiles({ ignoreCache: true }))[getProfileName({})] ?? {};
}

function agentTrusting(files: string[]): https.Agent | undefined {
  if (files.length === 0) return undefined;
  try {
    const ca = [...usualAuthorities(), ...files.map((file) => fs.readFileSync(file, 'latin1'))];
    return new https.Agent({ keepAlive: true, secureContext: tls.createSecureContext({ ca }) });
  } catch (error) {
    throw new UsageError(`The certificates of --ca or AWS_CA_BUNDLE cannot be read (${messageOf(error)}).`);
  }
}

function credentialSource(region: string, httpsAgent: https.Agent | undefined): S3Access['credentials'] {
  const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey, AWS_SESSION_TOKEN: token } = process.env;
  if (accessKeyId && secretAccessKey) return async () => ({ accessKeyId, secretAccessKey, sessionToken: token || undefined });
  let chain: Promise<() => Promise<Credentials>> | undefined;
  return async (afresh) => {
    // A new chain reads the files again, where another program may have put a new token.
    if (afresh || !chain) {
      chain = import('@aws-sdk/credential-provider-node').then(({ defaultProvider }) =>
        defaultProvider({ ignoreCache: true, clientConfig: { region, ...(httpsAgent && { requestHandler: { httpsAgent } }) } }),
      );
    }
    const { accessKeyId, secretAccessKey, sessionToken } = await (await chain)();
    return { accessKeyId, secretAccessKey, sessionToken };
  };
}

/** `caFile` is that of `--ca`. */
export async function findS3Access(caFile: string | undefined): Promise<S3Access> {
  const { env } = process;
  const profile = await readProfile();
  const region = env.AWS_REGION || env.AWS_DEFAULT_REGION || profile.region || 'us-east-1';
  const endpoint = env.AWS_ENDPOINT_URL_S3 || env.AWS_ENDPOINT_URL || profile['s3.endpoint_url'] || profile.endpoint_url || undefined;
  if (endpoint && !(/^https?:\/\//i.test(endpoint) && URL.canParse(endpoint))) {
    throw new UsageError(`AWS_ENDPOINT_URL takes a URL such as https://storage.example.org, not "${endpoint}".`);
  }
  const style = env.AWS_S3_ADDRESSING_STYLE || profile['s3.addressing_style'];
  if (style && !['auto', 'path', 'virtual'].includes(style)) {
    throw new UsageError(`S3's addressing style is auto, path or virtual, not "${style}".`);
  }
  const agent = agentTrusting([caFile, env.AWS_CA_BUNDLE || profile.ca_bundle].filter((file): file is string => Boolean(file)));
  return { region, endpoint, style, agent, credentials: credentialSource(region, agent) };
}
