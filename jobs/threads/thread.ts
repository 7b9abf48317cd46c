export { readHere as default } from '../../src/sync/reading/request.js';
