import type { z } from 'zod';
import type { Environment, ServiceContext } from '../model/service.js';
import { webUrlOf } from '../services/gitea/options.js';
import type { Host, HostDescriptor } from './descriptor.js';
import { gitea } from './gitea/descriptor.js';
import { github } from './github/descriptor.js';

/** The first is the default. */
const HOSTS = [github, gitea] as const;

type KnownHost = (typeof HOSTS)[number];
type HostShape = { [Each in KnownHost as Each['type']]: z.ZodOptional<Each['options']> };

/** The options that a project has for reaching its documents: one for each host, named after it. */
export const hostShape = Object.fromEntries(
  HOSTS.map(({ type, options, description }) => [type, options.optional().describe(description)]),
) as HostShape;

export interface HostOptions {
  type: KnownHost['type'];
  connection: z.infer<KnownHost['options']>;
}

type HostedProject = z.infer<z.ZodObject<HostShape>> & { tracker?: { type: string } | null | undefined };

/** The host that the project names; else its tracker's, if that is a host too; else the default. */
export function hostOf({ tracker, ...project }: HostedProject): HostOptions {
  const { type, options } =
    HOSTS.find((host) => project[host.type]) ?? HOSTS.find((host) => host.type === tracker?.type) ?? HOSTS[0];
  return { type, connection: project[type] ?? options.strip().parse(tracker?.type === type ? tracker : {}) };
}

const descriptorOf = ({ type }: HostOptions): HostDescriptor<HostOptions['connection']> =>
  HOSTS.find((each) => each.type === type) ?? HOSTS[0];

/** It throws when the secret is not set. */
export const hostCredentialOf = (host: HostOptions, env: Environment): string =>
  descriptorOf(host).credential(host.connection, env);

export const hostSharesRequests = (host: HostOptions): boolean => descriptorOf(host).sharesRequests ?? false;

export const openHost = (
  host: HostOptions,
  { env, context }: { env: Environment; context: ServiceContext },
): Promise<Host> => descriptorOf(host).open(host.connection, env, context);

export const giteaUrlOf = ({ type, connection }: HostOptions): string | undefined =>
  type === gitea.type ? webUrlOf(connection) : undefined;
