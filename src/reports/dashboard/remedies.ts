/** Those of a sync's flags for which the dashboard has a box. */
const SYNC_COMMAND =
  /([Rr])un "debtsync sync --(?:prefer doc|recreate|reclaim|retract|allow-(?:creates|closes|updates|reopens|same-title|lost-documents))\b[^"]*"/g;

/** A finding's message for people who have the dashboard and no shell. */
export const withoutCommands = (message: string): string =>
  message
    .replace(/; run "debtsync sync --allow-lost-documents" to list them/, '')
    .replace('Check "debtsync plan"', 'Check the list')
    .replace('Run "debtsync review" to answer', 'Answer on the dashboard')
    .replace(/run "debtsync pull"(?: in a checkout)?/, 'edit the document')
    .replace(SYNC_COMMAND, (_, letter) => `${letter === 'R' ? 'T' : 't'}ick its box on the dashboard`);

const REMEDY =
  / (?:To accept that,|If it is the same work,|If it is no item,|To keep it so,|Check "debtsync|Run "debtsync|Wait for a later run)/g;

/** The message up to where it says what to do, which on the dashboard its heading and its boxes say. */
export const withoutRemedy = (message: string): string =>
  withoutCommands(message.slice(0, [...message.matchAll(REMEDY)].at(-1)?.index)).replace(
    'its box on the dashboard',
    'the box',
  );
