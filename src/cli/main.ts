#!/usr/bin/env node
import { overview } from './overview.js';

const args = process.argv.slice(2);

// Loading commander takes about as long as starting Node, and the overview has no need of it.
if (args[0] === '--help' || args[0] === '-h') console.log(overview.trimEnd());
else process.exitCode = await (await import('./program.js')).run(args);
