import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { ROOT } from '../support/cli.js';

export const read = (name) => readFileSync(join(ROOT, name), 'utf8');

const interpolated = read('docker-compose.yml').replaceAll(/\$\{REDIS_PASSWORD:\?[^}]*\}/g, 'verysecret');
export const { services } = parse(interpolated, { merge: true });
