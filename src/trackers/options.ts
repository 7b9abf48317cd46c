export { type TrackerOptions, trackerOptions } from './registry.js';
