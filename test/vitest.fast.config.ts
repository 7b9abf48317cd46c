import { defineConfig } from 'vitest/config';
import all from '../vitest.config.js';

/** The tests that need no build and no Redis, less those that take many seconds each. `npm test` runs these too. */
export default defineConfig({
  test: {
    ...all.test,
    include: [
      'test/{model,documents,reconcile,findings,reports,config,formats,services}/**/*.test.ts',
      'test/sync/{organisation,write-back}.test.ts',
      'test/cli/{check,doctor,init,output,review}.test.ts',
      'test/{docs,library}.test.ts',
    ],
    exclude: ['test/documents/{edit,files}.test.ts'],
  },
});
