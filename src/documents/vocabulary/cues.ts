// English grammar that the word lists cannot hold. Each only sharpens a rule that works without it in other languages.

/** After a status in a heading: "Resolved in v2", "Closed this week". */
export const SAYS_WHEN = /^(?:in|on|during|since|this|last|by|at|for|as|with|after|v\d+)$/;

/** Between a field's name and its date: "due by end of March". */
export const BEFORE_DATE = /^\s*(?:(?:on|by|in)\s)?(?:end of\s)?$/i;

/** In a field's name, these make its date no deadline: "Planned start", "Reported by". */
export const NOT_THE_END = /start|begin|review|(?:ed|found)\sby|in[ií]cio|début|начал|开始|開始|시작/i;

export const BEFORE_RELEASE = /\b(?:before|for|by)\s+$/i;

/** A heading's date is then no target. */
export const LOOKS_BACK =
  /\b(?:as of|since|audit|review|added|updated|found|identified|from|session|retro\w*|incident)\b/i;

/** After "high" or "medium", these make it no priority. */
export const NOT_URGENCY = /^(?:impact|risk|effort|term|level|path|value|complexity|roi|confidence|hanging)$/;

/** `Done in #12` and `Fixed (v2)` are statuses; `Fixed width` is not. */
export const AFTER_STATUS =
  /^\s{0,4}(?:$|[.,;:!()[\]|—–：（。]|-\s|\p{Extended_Pictographic}|(?:in|on|by|via|at|as|with|until|since|to|for)\s|v?\d|#\d)/u;

/** In "hand over to @maria" and "remove the @ts-ignore", the handle is what the sentence is about. */
export const GOVERNS = /\b(?:to|with|from|for|of|ask|the|all|use|on|in|as|or)\s$/i;

/** `Replaced by…` and `now uses…` tell what happened, where `Replace…` is still a plan. */
export const PAST =
  /^\p{L}{2,}[^e\s]ed\b|\b(?:now|was|were|has been|have been)\b|^(?:PR |commit )?#?[\da-f]{2,40}\b|^v?\d+\.\d/iu;

/** `Once D1 is done` and `D2 will be closed` say nothing of today. */
export const CONDITION =
  /\b(?:if|when|once|after|until|before|unless|assum\w+|requires?|needs?|ensure|verify|will|(?:should|must)(?![- ](?:fix|have)))\b/i;

/** Of two columns that could name the rows, the first of these does, and the second is more often their group or cure. */
export const PLAINLY_TITLE = /^(?:title|name)$/i;
export const MAY_GROUP_ROWS = /^(?:features?|initiative|subject|plan|capability|topic|scope|focus)$/i;

/** "No known issues", "None yet". */
export const NOTHING_HERE =
  /^(?:no|none|nothing)\b.{0,60}\b(?:yet|currently|open|so far|at (?:this|the) (?:time|moment)|identified|recorded|known)$|^no (?:\w+ ){0,2}(?:items|issues|entries|debt|bugs|tasks)$|^none \w+$/i;

/** "[Short title]", "TD-XXX". */
export const BLANK_TO_FILL =
  /^(?:\[[^\]]{1,80}\]|<[^>]{1,80}>|\{{1,2}[^}]{1,80}\}{1,2}|(?:(?:short|brief|item|debt|issue|task) )?(?:title|description|name)(?: here)?|totals?)$|^\[?[A-Z]{1,8}-(?:X{2,}|N{3,}|#{2,})|^\(?(?:example|e\.g\.)[:)]/i;
