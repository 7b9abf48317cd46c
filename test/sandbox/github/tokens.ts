import { createPublicKey, verify } from 'node:crypto';
import { jsonReply, parseJson } from '../reply.js';
import { timestamp } from './world.js';

const HOUR_MS = 3_600_000;
const ALL_SCOPES = ['repo', 'project', 'read:org'];

export const bearerOf = (headers) => /^(?:bearer|token) +(\S+)$/i.exec(headers.get('authorization') ?? '')?.[1];

/** Who is acting, and with what reach. Every operation on the world takes one. */
export function sessionOf(world, { login, scopes = ALL_SCOPES, denied = [], fineGrained = false }) {
  const viewer = world.actor(login);
  return { world, viewer, scopes, denied, isClassic: viewer.__typename === 'User' && !fineGrained };
}

/** A token that nobody registered is its own login, unless it looks like an installation's or is a JWT. */
export function authenticate(world, token) {
  if (!token) return null;
  const grant = world.tokens.get(token) ?? (/^ghs_|\./.test(token) ? null : { login: token });
  if (!grant || grant.expiresAt <= world.clock.now()) return null;
  return sessionOf(world, grant);
}

function jwtProblem(jwt, { appId, key }, nowSeconds) {
  const [header = '', payload = '', signature = ''] = jwt.split('.');
  const [{ alg } = {}, claims] = [header, payload].map((part) => parseJson(Buffer.from(part, 'base64url').toString()));
  const signed = Buffer.from(`${header}.${payload}`);
  if (alg !== 'RS256' || !verify('RSA-SHA256', signed, key, Buffer.from(signature, 'base64url'))) {
    return 'A JSON web token could not be decoded';
  }
  if (String(claims.iss) !== String(appId)) return "'Issuer' claim ('iss') must be the app's ID";
  if (!(claims.iat <= nowSeconds)) {
    return "'Issued at' claim ('iat') must be an Integer representing the time that the assertion was issued";
  }
  if (claims.exp > nowSeconds + 600) return "'Expiration time' claim ('exp') is too far in the future";
  if (claims.exp > nowSeconds) return null;
  return "'Expiration time' claim ('exp') must be a numeric value representing the future time at which the assertion expires";
}

export function installApp(world, { appId = 1, installationId = 1, slug = 'debtsync', key, ...grant }) {
  const publicKey = key.type === 'public' ? key : createPublicKey(key);
  world.installations.set(String(installationId), {
    appId,
    key: publicKey,
    grant: { login: `${slug}[bot]`, ...grant },
  });
}

export function issueInstallationToken(world, installationId, jwt = '') {
  const installation = world.installations.get(installationId);
  if (!installation) return jsonReply({ message: 'Not Found' }, 404);
  // Signing libraries read the real time, whatever clock a test runs on.
  const problem = jwtProblem(jwt, installation, Date.now() / 1000);
  if (problem) return jsonReply({ message: problem }, 401);
  const token = `ghs_${world.nextSeq()}`;
  const expiresAt = world.clock.now() + HOUR_MS;
  world.tokens.set(token, { ...installation.grant, expiresAt });
  const { scopes, denied } = sessionOf(world, installation.grant);
  const areas = [
    'issues',
    'contents',
    'pull_requests',
    ...(scopes.includes('project') ? ['organization_projects'] : []),
  ];
  const permissions = Object.fromEntries(areas.map((area) => [area, denied.includes(area) ? 'read' : 'write']));
  return jsonReply({ token, expires_at: timestamp(expiresAt), permissions, repository_selection: 'all' }, 201);
}
