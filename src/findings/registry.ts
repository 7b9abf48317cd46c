import type { Rule } from './rule.js';
import { circularDependency } from './rules/circular-dependency.js';
import { diagnostic } from './rules/diagnostic.js';
import { doneBeforeDependency } from './rules/done-before-dependency.js';
import { dueBeforeDependency } from './rules/due-before-dependency.js';
import { dueSoon } from './rules/due-soon.js';
import { duplicateId } from './rules/duplicate-id.js';
import { emptyDocument } from './rules/empty-document.js';
import { milestoneReleased } from './rules/milestone-released.js';
import { missingDocument } from './rules/missing-document.js';
import { missingField } from './rules/missing-field.js';
import { missingFile } from './rules/missing-file.js';
import { noItems } from './rules/no-items.js';
import { openQuestions } from './rules/open-questions.js';
import { overdue } from './rules/overdue.js';
import { reviewDue } from './rules/review-due.js';
import { reviewUndated } from './rules/review-undated.js';
import { revisitDue } from './rules/revisit-due.js';
import { slipping } from './rules/slipping.js';
import { staleDocument } from './rules/stale-document.js';
import { unblocked } from './rules/unblocked.js';
import { unknownDependency } from './rules/unknown-dependency.js';
import { unknownOwner } from './rules/unknown-owner.js';
import { unreadableDocument } from './rules/unreadable-document.js';

export const RULES: readonly Rule[] = [
  overdue,
  dueSoon,
  revisitDue,
  slipping,
  milestoneReleased,
  missingField,
  duplicateId,
  unknownOwner,
  missingFile,
  unknownDependency,
  circularDependency,
  doneBeforeDependency,
  dueBeforeDependency,
  unblocked,
  reviewDue,
  reviewUndated,
  staleDocument,
  openQuestions,
  diagnostic,
  unreadableDocument,
  missingDocument,
  noItems,
  emptyDocument,
];
