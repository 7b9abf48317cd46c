import { writeFileSync } from 'node:fs';
import { jsonSchema } from '../src/config/json-schema.js';

writeFileSync(new URL('debtsync.schema.json', import.meta.url), `${JSON.stringify(jsonSchema(), null, 2)}\n`);
