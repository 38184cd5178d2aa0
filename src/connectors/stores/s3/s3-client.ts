import { S3Client } from '@aws-sdk/client-s3';
import { type Address, badAddress, settingsIn, webUrl } from '../remote/address.ts';

const EXAMPLE =
  's3:Region=eu-west-1, with Endpoint=, AccessKeyId= and SecretAccessKey= where they are needed';
const SETTINGS = ['region', 'endpoint', 'accesskeyid', 'secretaccesskey', 'sessiontoken'];

/** Keys come from the URL or from AWS's variables. Without any, requests go unsigned, as a public bucket takes them. */
export function s3Client(address: Address): S3Client {
  const settings = settingsIn(address);
  if ([...settings.keys()].some((name) => !SETTINGS.includes(name)))
    throw badAddress(address, 'has a part that is no setting; a source or sink names the bucket', EXAMPLE);
  const endpoint = settings.get('endpoint');
  if (endpoint !== undefined && webUrl(endpoint) === undefined)
    throw badAddress(address, 'has an Endpoint that does not start with https:// or http://', EXAMPLE);
  const { env } = process;
  const [accessKeyId = '', secretAccessKey = '', sessionToken] = settings.has('accesskeyid')
    ? ['accesskeyid', 'secretaccesskey', 'sessiontoken'].map((name) => settings.get(name))
    : [env.AWS_ACCESS_KEY_ID, env.AWS_SECRET_ACCESS_KEY, env.AWS_SESSION_TOKEN];
  return new S3Client({
    region: settings.get('region') ?? env.AWS_REGION ?? 'us-east-1',
    endpoint,
    forcePathStyle: endpoint !== undefined,
    followRegionRedirects: true,
    ignoreConfiguredEndpointUrls: true,
    defaultsMode: 'standard',
    credentials: { accessKeyId, secretAccessKey, sessionToken },
    ...(accessKeyId === '' && { signer: { sign: async (request) => request } }),
    requestHandler: { connectionTimeout: 10_000, socketTimeout: 120_000 },
  });
}
