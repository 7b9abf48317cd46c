import { ServiceError } from '../../model/errors.js';

/** What an older Enterprise Server may lack, and the names by which its refusal shows it. */
const REFUSALS = {
  archivedCards: /archivedStates/,
  blockedBy: /'blockedBy'/,
  duplicateOf: /'duplicateOf'/,
  issueFields: /[iI]ssueField/,
  mayCreateIssues: /'viewerCanCreateIssues'/,
  statusEvents: /ProjectV2ItemStatusChangedEvent|PROJECT_V2_ITEM_STATUS_CHANGED_EVENT/,
};

export type ServerFeature = keyof typeof REFUSALS;
export type ServerFeatures = ReadonlySet<ServerFeature>;

/** Asks with every feature, and again without each one that the server says it does not know. */
export async function withSupportedFeatures<T>(
  wanted: readonly ServerFeature[],
  ask: (features: ServerFeatures) => Promise<T>,
): Promise<{ answer: T; features: ServerFeatures }> {
  const features = new Set(wanted);
  try {
    return { answer: await ask(features), features };
  } catch (error) {
    if (!(error instanceof ServiceError && error.kind === 'permanent')) throw error;
    const known = wanted.filter((feature) => !REFUSALS[feature].test(error.message));
    if (known.length === wanted.length) throw error;
    return withSupportedFeatures(known, ask);
  }
}
