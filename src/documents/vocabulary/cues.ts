// English grammar that the word lists cannot hold. Each only sharpens a rule that works without it in other languages.

/** After a status in a heading: "Resolved in v2", "Closed this week". */
export const SAYS_WHEN = /^(?:in|on|during|since|this|last|by|at|for|as|with|after|v\d+)$/;

/** Between a field's name and its date: "due by end of March". */
export const BEFORE_DATE =
  /^\s*(?:(?:on|by|in|for|before|around|about)\s|~)?(?:(?:the )?end of\s|(?:early|mid|late)[\s-])?$/i;

/** Before the date in a target's value, these make it a start or a record: "after Q1 2026", "was due 2025-01". */
export const NOT_A_DEADLINE =
  /\b(?:after|post|since|not before|no earlier than|start(?:s|ing)?|was(?: due)?|as of|added|created|found|introduced)[\s:-]{0,3}$/i;

/** After a target, these bring a new one. */
export const POSTPONED = /^[\s,;(—–-]{1,4}(?:(?:extended|moved|slipped|postponed|pushed|rescheduled) to|now) /i;

/** A field with such a name says what will be done, so "by" and a date in its prose is a deadline. */
export const NAMES_A_REMEDY = /\b(?:plan|fix|action|remediation|removal|mitigation|next steps?|repayment|exit)\b/i;
export const BEFORE_DEADLINE = /(?:(?<!ed )\bby|\bno later than)\s(?:(?:the )?end of\s)?$/i;

/** In a field's name, these make its date no deadline: "Planned start", "Reported by". */
export const NOT_THE_END =
  /start|begin|review|previous|(?<!remov|fix|resolv|complet|expect|need|requir)ed\sby|found\sby|in[ií]cio|début|начал|开始|開始|시작/i;

export const BEFORE_RELEASE = /\b(?:before|for|by)\s+$/i;

/** A heading's date is then no target. */
export const LOOKS_BACK =
  /\b(?:as of|since|audit|review|added|updated|found|identified|from|session|retro\w*|incident|conducted|discovered|reported|measured|assessment|findings|new debt)\b/i;

/** After "high" or "medium", these make it no priority. */
export const NOT_URGENCY =
  /^(?:impact|risk|effort|term|level|path|value|complexity|roi|confidence|hanging|q[1-4]|h[12])$/;

/** `Done in #12` and `Fixed (v2)` are statuses; `Fixed width` is not. */
export const AFTER_STATUS =
  /^\s{0,4}(?:$|[.,;:!()[\]|—–：（。]|--?\s|\p{Extended_Pictographic}|(?:in|on|by|via|at|as|with|until|since|to|for)\s|v?\d|#\d)/u;

const VERBS =
  'add|adopt|ban|bump|delete|drop|fix|install|migrate|pin|ping|remove|rename|replace|support|update|upgrade';

/** In "hand over to @maria" and "upgrade @acme/ui", the handle is what the sentence is about. */
export const GOVERNS = new RegExp(
  String.raw`(?:\b(?:to|with|without|from|for|of|ask|the|an?|all|every|use|using|on|in|into|via|as|or|cc:?|thanks|unused|deprecated)|(?:^|\band|\bto|[:,])\s*(?:${VERBS}))\s+$`,
  'i',
);

/** Well-known packages, decorators and directives. */
export const CODE_NAME = new RegExp(
  [
    '/.*/|^@ts-|^@(?:types|babel|angular|aws-sdk|nestjs|vue|mui|emotion|tanstack|storybook|typescript-eslint|testing-library)/',
    '^@(?:[Dd]eprecated|Override|Inject(?:able)?|Autowired|Transactional|Nullable|Ignore|Disabled|Suppress\\w*|MainActor)$',
    '^@(?:import|media|apply|param|returns|objc|property|dataclass|staticmethod|classmethod|latest|v?\\d[\\d.]*)$',
  ].join('|'),
);

/** On such a line `@acme/ui` is a package, unless it has the name of a team. */
export const NAMES_PACKAGES =
  /\b(?:upgrade|bump|(?:un)?install|publish|import|unused|deprecated|packages?|plugins?|librar(?:y|ies)|dependenc(?:y|ies))\b/i;
export const TEAM_NAME = /team|ops\b|infra|platform|backend|frontend|security|maintainers|owners|devs|\beng|\bsre/i;

/** "Suggested owner" and "Owner team" name the owner, and "Previous owner" does not. */
export const QUALIFIED_OWNER =
  /^(?!previous|former|original|old|backup|no |repo|file|document)(?:\w+ (?:owners?|assignee)|(?:owner|owning|responsible|assigned) (?:team|agent|role|person|party|name|group|engineer))$/;

/** What stands where an owner is still wanted: `@XXXX`, `[name]`, `help wanted`. */
export const NOBODY =
  /^@?(?:x{3,}|username|handle|name|owner|tbd|todo)$|^[[<{]|^(?:needs?|help|no|not|up for|whoever|\d+) /i;

/** "tracked in Linear" is a remark, where "core platform team" is an owner. */
export const PROSE =
  /^\s*\p{Ll}\S*(?: \S+)*? (?:in|to|for|by|with|is|on|when|para|con|pour|für) |^\s*\p{Ll}\S*(?: \S+){4}/u;

/** `Replaced by…` and `now uses…` tell what happened, where `Replace…` is still a plan. */
export const PAST =
  /^\p{L}{2,}[^e\s]ed\b|\b(?:now|was|were|has been|have been)\b|^(?:PR |commit )?#?[\da-f]{2,40}\b|^v?\d+\.\d/iu;

/** `Once D1 is done` and `D2 will be closed` say nothing of today. */
export const CONDITION =
  /\b(?:if|when|once|after|until|before|unless|assum\w+|requires?|needs?|ensure|verify|will|(?:should|must)(?![- ](?:fix|have)))\b/i;

/** When several columns could be the title, the first of these wins and the second loses. */
export const PLAINLY_TITLE = /^(?:title|name)$/i;
export const MAY_GROUP_ROWS = /^(?:features?|initiative|subject|plan|capability|topic|scope|focus)$/i;

/** "No known issues", "None yet". */
export const NOTHING_HERE =
  /^(?:no|none|nothing)\b.{0,60}\b(?:yet|currently|open|so far|at (?:this|the) (?:time|moment)|identified|recorded|known)$|^no (?:\w+ ){0,2}(?:items|issues|entries|debt|bugs|tasks)$|^none \w+$/i;

/** "[Short title]", "TD-XXX". */
export const BLANK_TO_FILL =
  /^(?:\[[^\]]{1,80}\]|<[^>]{1,80}>|\{{1,2}[^}]{1,80}\}{1,2}|(?:(?:short|brief|item|debt|issue|task) )?(?:title|description|name)(?: here)?|totals?)$|^\[?[A-Z]{1,8}-(?:X{2,}|N{3,}|#{2,})|^\(?(?:example|e\.g\.)[:)]/i;
