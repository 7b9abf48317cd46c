import type { Rule } from './rule.js';
import { overdue } from './rules/overdue.js';

export const RULES: readonly Rule[] = [overdue];
