import { loadConfig } from '../../config/load.js';
import { previewDigests } from '../../sync/digest.js';
import type { CommandHandler } from '../flags.js';
import { note, print } from '../output.js';
import { planIn } from '../planning.js';
import { printRun } from '../run-output.js';
import { withSession } from '../session.js';

export const run: CommandHandler = async (flags) => {
  const config = await loadConfig(flags.config);
  return withSession(config, { ...flags, dryRun: true }, async (session) => {
    const result = await planIn(session, flags);
    const exitCode = printRun(result, flags);
    if (flags.digest) {
      const { channels, people } = config;
      const preview = await previewDigests({ result, channels, people, ledger: session.runtime.ledger });
      // Standard output stays one JSON document.
      (flags.format === 'json' ? note : print)(`\n${preview}`);
    }
    return exitCode;
  });
};
