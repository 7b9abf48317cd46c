import { parseArgs } from 'node:util';
import { startSandbox } from './index.js';

const { values } = parseArgs({
  options: {
    port: { type: 'string', default: '4010' },
    'rate-limits': { type: 'boolean', default: false },
    lag: { type: 'string', default: '0' },
    latency: { type: 'string', default: '0' },
    workflows: { type: 'boolean', default: false },
    public: { type: 'boolean', default: false },
  },
});

function wholeNumber(flag) {
  if (/^\d+$/.test(values[flag])) return Number(values[flag]);
  console.error(`--${flag} takes a whole number, not "${values[flag]}".`);
  process.exit(2);
}

const sandbox = await startSandbox({
  port: wholeNumber('port'),
  latencyMs: wholeNumber('latency'),
  github: { rateLimits: values['rate-limits'], lagMs: wholeNumber('lag'), isPrivate: !values.public },
  chat: { rateLimits: values['rate-limits'] },
});
if (values.workflows) {
  Object.assign(sandbox.github.board().automation, { itemAdded: true, itemReopened: true, autoClose: true });
}

console.log(`Sandbox listening on ${sandbox.url}`);
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void sandbox.close());
