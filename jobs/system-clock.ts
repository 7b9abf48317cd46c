import { setTimeout } from 'node:timers/promises';
import type { Clock } from '../src/model/service.js';

export const systemClock: Clock = { now: () => Date.now(), sleep: (ms) => setTimeout(ms) };
