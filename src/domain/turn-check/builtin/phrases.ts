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
    for (let at = 0; at < branches.length; at++) {
      const branch = branches[at] as Branch;
      if (!mayMatch(text, branch)) continue;
      branch.pattern ??= compile(branch.source);
      if (branch.pattern.test(text)) return true;
    }
    return false;
  };
}

/** A word class, for use inside `phrases`. */
export function oneOf(lines: string): string {
  return `(?:${joinLines(lines)})`;
}

function joinLines(lines: string): string {
  return lines.trim().replace(/\n */g, '|');
}

function compile(source: string): RegExp {
  const pattern = new RegExp(`\\b${source}\\b`, 'm');
  // V8 goes straight to machine code for a long text, and skips a bytecode pass that costs several times more.
  pattern.test(LONG_TEXT);
  return pattern;
}

/**
 * Finds the plain text that a match of a regular expression must contain, so that it need not be compiled for a text
 * without it. This runs before V8 has optimised anything, hence the indexed loops and the work left to native calls.
 */
export interface Branch {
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
  const { literals } = branch;
  for (let at = 0; at < literals.length; at++) {
    if (!text.includes(literals[at] as string)) return false;
  }
  branch.groups ??= branch.source.includes('(') ? requiredGroups(branch.source) : [];
  for (let at = 0; at < branch.groups.length; at++) {
    if (!hasGroup(text, branch.groups[at] as Group)) return false;
  }
  return true;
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
  let isFound = false;
  for (let at = 0; at < group.branches.length && !isFound; at++) isFound = mayMatch(text, group.branches[at] as Branch);
  group.lastText = text;
  group.wasFound = isFound;
  return isFound;
}
