import { trackerRig } from '../rig.js';

export const BOARD = { owner: 'acme', number: 1 };

export const githubEntry =
  (options = {}) =>
  (url) => ({ type: 'github', repository: 'acme/shop', apiUrl: `${url}/github`, ...options });

export async function githubRig(options = {}, setup = {}) {
  const rig = await trackerRig(githubEntry(options), setup);
  const { github } = rig.sandbox;
  return { ...rig, github, maria: github.as('maria'), shown: ({ id }) => github.issue(id) };
}

export const withoutMarker = (body) => body.replace(/<!-- debtsync:marker.*?-->/, '');
export const withoutComments = (body) => body.replace(/<!--.*?-->/g, '');
