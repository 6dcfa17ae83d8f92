type Matcher = (text: string) => boolean;

const GAP = '\\b[^]{1,90}?\\b';
const LONG_TEXT = ' '.repeat(1000);

/**
 * A test for any of several phrasings, written as regular expressions and matched as whole words against a
 * sentence's `text`. `^` and `$` are the ends of a clause, and ` ... ` is a gap, bounded to keep matching linear.
 *
 * A hook is a fresh process, where compiling every phrasing would take 200 ms. So one is compiled only for a text
 * that contains its words.
 */
export function phrases(lines: string): Matcher {
  let branches: Branch[] | undefined;
  return (text) => {
    branches ??= toBranches(joinLines(lines).replaceAll(' ... ', GAP));
    return branches.some((branch) => {
      if (!mayMatch(text, branch)) return false;
      if (!branch.pattern) {
        branch.pattern = new RegExp(`\\b${branch.source}\\b`, 'm');
        // V8 goes straight to machine code for a long text, and skips a bytecode pass that costs several times more.
        branch.pattern.test(LONG_TEXT);
      }
      return branch.pattern.test(text);
    });
  };
}

function joinLines(lines: string): string {
  return lines.trim().replace(/\n */g, '|');
}

/** A word class, for use inside `phrases`. */
export function oneOf(lines: string): string {
  return `(?:${joinLines(lines)})`;
}

/**
 * One phrasing, with the plain text that any match of it contains. This is worked out before V8 has optimised anything,
 * so the work is left to native calls.
 */
interface Branch {
  source: string;
  /** Every match contains each of these. */
  literals: string[];
  /** A match also contains one branch of each of these groups. They are read only once a text has the literals. */
  groups?: Group[];
  pattern?: RegExp;
}

/** Word classes recur in many phrasings, so each keeps its answer for the last text. */
interface Group {
  source: string;
  branches?: Branch[];
  lastText?: string;
  wasFound?: boolean;
}

const MAX_DEPTH = 6;
const ESCAPE_OR_SET = '\\\\.|\\[[^\\]]*\\]';
const QUANTIFIER = '(?:[?*+]|\\{[\\d,]+\\})\\??';
const GROUP = nested(MAX_DEPTH);
const BRANCH = new RegExp(`(?:[^|(\\\\[]|${ESCAPE_OR_SET}|${GROUP})+`, 'g');
const NOT_LITERAL = new RegExp(`(?:${GROUP}|${ESCAPE_OR_SET}|[.^$]|[^|](?=[?*+{]))(?:${QUANTIFIER})?`, 'g');
const IS_REQUIRED_GROUP = /^\(\?:.*\)$/;
const HOLE = '\0';
const groups = new Map<string, Group>();

function nested(depth: number): string {
  return `\\((?:[^()\\\\[]|${ESCAPE_OR_SET}${depth > 1 ? `|${nested(depth - 1)}` : ''})*\\)`;
}

/** Splits at the outermost `|`. With an empty branch or too deep a group, it stays whole and rules nothing out. */
function toBranches(source: string): Branch[] {
  const sources = source.match(BRANCH) ?? [];
  if (sources.join('|') !== source || !source) return [{ source: `(?:${source})`, literals: [], groups: [] }];
  const outlines = source.replace(NOT_LITERAL, HOLE).split('|');
  return sources.map((one, at) => ({ source: one, literals: (outlines[at] as string).split(HOLE) }));
}

/** False only where the branch cannot match. */
function mayMatch(text: string, branch: Branch): boolean {
  if (!branch.literals.every((literal) => text.includes(literal))) return false;
  branch.groups ??= branch.source.includes('(') ? requiredGroups(branch.source) : [];
  return branch.groups.every((group) => hasGroup(text, group));
}

/** The shortest first, as it is the cheapest to rule out. */
function requiredGroups(source: string): Group[] {
  return (source.match(NOT_LITERAL) ?? [])
    .filter((part) => IS_REQUIRED_GROUP.test(part))
    .sort((a, b) => a.length - b.length)
    .map((part) => {
      const group = groups.get(part) ?? { source: part.slice(3, -1) };
      groups.set(part, group);
      return group;
    });
}

function hasGroup(text: string, group: Group): boolean {
  if (group.lastText === text) return group.wasFound === true;
  group.branches ??= toBranches(group.source);
  group.wasFound = group.branches.some((branch) => mayMatch(text, branch));
  group.lastText = text;
  return group.wasFound;
}

// The word classes that the rules share.

/** What a person does away from the conversation. */
export const GO_AND_DO = oneOf(`
  (?:re-?)?(?:run|try|test|start|boot|load|launch|open|install|connect|deploy|build|authori[sz]e|authenticate|auth)
  (?:re-?)?(?:enable|create|generate|trigger|assign|apply|check|set|add|enter|mount|plug|attach|login|upload)
  (?:log|sign) (?:in|out|into|back|up|on)|go (?:to|into|and|back)|head (?:to|over)|navigate|visit|browse
  execute|click|tap|press|hit|toggle|turn (?:on|off|it)|switch|flip|refresh|hard[- ]refresh|scan|touch|insert|unplug
  unlock|grant|allow|disable|export|configure|update|upgrade|edit|put|place|copy|save|download|remove|delete|uninstall
  verify|inspect|look|take a look|have a look|review|reproduce|perform|complete|finish|follow|fill|double-check
  merge|push|pull|rotate|renew|revoke|top up|free up|bring|quit|close|exit|stop|kill|make sure|ensure|fix|resolve
  invite|ask|contact|give (?:it|that|this|the \\w+(?: \\w+)?) (?:a|another)|do (?:a|the|this|that|it)|accept|submit|raise|increase
  whitelist|paste|replace|drag|swipe|scroll|hover|select (?:the|your|a)|type (?:in |a |the |this |snippet)|reset|clear
  take a(?= screenshot| photo| picture)|(?:right|double)-click|hold down|power|move (?:your|the)|change|point the|send a
  (?:re-?)(?:open|fresh|do|set|send|flash)|flash|disconnect|register|publish
`);

/** The same, once done: "when you have signed in". */
export const WENT_AND_DID = oneOf(`
  (?:re-?)?(?:run|ran|tried|tested|started|booted|loaded|opened|installed|connected|deployed|authori[sz]ed
    authenticated)
  logged|signed|added|created|set|enabled|applied|checked|granted|updated|merged|pushed|closed|verified|reviewed
  configured|exported|plugged|rotated|fixed|finished|completed|done|back|in place|is up|is in|is running
`);

/** What a person does by typing a reply. */
export const ANSWER = oneOf(`
  confirm|approve|choose|pick|select|decide|clarify|specify|answer|reply|respond|advise|describe|say|name|sign off
  share|provide|send|paste|give me|tell me|point me|drop|supply
`);

/** What has to be fetched from somewhere before it can be given. */
export const FETCHED = oneOf(`
  outputs?|logs?|results?|screenshots?|traces?|stack ?trace|traceback|errors?|console|tokens?|keys?|credentials?
  secrets?
  passwords?|passphrase|otp|2fa|backtrace|what(?:ever)? you (?:see|get|find|observe)
  what(?:ever)? (?:\\w+ ){0,4}(?:happens|says|shows|prints?|returns|comes|appears|pops up|gets|reports)
  how (?:it|that) (?:goes|went|looks|behaves)|(?:if|whether) (?:it|that|this) (?:works|worked|helps|fixe[sd])
`);

export const RULING = oneOf(`
  go-?ahead|go|approval|confirmation|decision|call|answers?|response|reply|input|choice|pick|preferences?|direction
  sign-?off|ok|okay|green ?light|word|instructions?|guidance|feedback|thoughts|ruling|verdict|say-so|permission
`);

export const DELEGATE = oneOf(`
  (?:sub-?)?agents?|reviewers?|workers?|teammates?|explorers?|researchers?|verifiers?|implementers?|helpers?|auditors?
  finders?|judges?|executors?|fixers?|planners?|checkers?|forks?|lanes?|monitors?|pollers?|waiters?|background (?:tasks?|jobs?|commands?|shells?|runs?)
`);

/** Jobs that finish by themselves. */
export const JOB = oneOf(`
  (?:re)?builds?|tests?|suites?|(?:re-?)?runs?|jobs?|tasks?|deploy(?:ment)?s?|migrations?|benchmarks?|bench|evals?
  evaluation
  phases?|steps?|batch(?:es)?|waves?|rounds?|sweeps?|scans?|scripts?|training|downloads?|uploads?|install
  compil(?:e|ation)
  reviews?|research|exploration|analysis|audit|verification|investigation|workflow|backfill|import|export|sync|backup
  shards?|rollout|indexing|soak|probe|experiments?|arms?|render|bisect|fuzzer|gate|transfer|copy|scrub|measurements?
`);

export const TELL = '(?:let me know|tell me|show me|ping me|message me|report back)';
export const ONCE = '(?:once|when|after|as soon as|the moment|until)';
export const I_WILL = '(?:i will|we will|i can|we can|i am going to)';
