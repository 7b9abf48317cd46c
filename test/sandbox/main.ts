import { parseArgs } from 'node:util';
import { startSandbox } from './index.js';
import { FREE_PLAN, PUBLISHED_LIMITS } from './linear/index.js';

const options = {
  port: { type: 'string', default: '4010' },
  'rate-limits': { type: 'boolean', default: false },
  lag: { type: 'string', default: '0' },
  latency: { type: 'string', default: '0' },
  workflows: { type: 'boolean', default: false },
  'free-plan': { type: 'boolean', default: false },
  public: { type: 'boolean', default: false },
} as const;

function wholeNumber(values, flag) {
  if (/^\d+$/.test(values[flag])) return Number(values[flag]);
  throw new Error(`--${flag} takes a whole number, not "${values[flag]}".`);
}

async function start() {
  const { values } = parseArgs({ options });
  const rateLimits = values['rate-limits'];
  const sandbox = await startSandbox({
    port: wholeNumber(values, 'port'),
    latencyMs: wholeNumber(values, 'latency'),
    github: { rateLimits, lagMs: wholeNumber(values, 'lag'), isPrivate: !values.public },
    chat: { rateLimits },
  });
  if (rateLimits) sandbox.linear.limit(PUBLISHED_LIMITS);
  if (values['free-plan']) sandbox.linear.limit(FREE_PLAN);
  if (values.workflows) {
    Object.assign(sandbox.github.board().automation, { itemAdded: true, itemReopened: true, autoClose: true });
  }
  console.log(`Sandbox listening on ${sandbox.url}`);
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void sandbox.close());
}

await start().catch((error) => {
  console.error(`sandbox: ${error.message}`);
  process.exitCode = 2;
});
