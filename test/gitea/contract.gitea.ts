import { describeContract } from '../trackers/contract.js';
import { giteaRig } from './rig.js';

describeContract({
  openRig: giteaRig,
  mention: '@sam',
  creation: /^POST \/issues$/,
  revoke: ({ env }) => Object.assign(env, { GITEA_TOKEN: '0'.repeat(40) }),
  hasColumns: false,
  canTransfer: false,
});
