import { LIMITS } from '../../../schemas/limits';

export type Sign = ' ' | '-' | '+';

/** One line of a hunk. `text` includes its line ending, except where the diff says "No newline". */
export interface HunkRow {
  sign: Sign;
  text: string;
}

export interface Hunk {
  /** Where the header puts each side, as an index from 0; undefined for a bare `@@`. */
  oldAt: number | undefined;
  newAt: number | undefined;
  rows: HunkRow[];
}

/** What a diff says about one file. */
export interface Patch {
  action: 'change' | 'create' | 'delete' | 'rename' | 'copy';
  oldName?: string;
  newName?: string;
  /** Set under a `diff --git` line, whose paths start at the repository root. */
  fromGit?: boolean;
  /** Whether the names carry `a/` and `b/`, where the headers show that. */
  prefixed?: boolean;
  /** Git's abbreviated object ids for the two sides. */
  blobs?: { before: string; after: string };
  /** Set where the diff gives a mode to a new file or changes one. */
  executable?: boolean;
  hunks: Hunk[];
  flaws: Flaw[];
}

/** A problem that does not yet know which input field it belongs to. */
export interface Flaw {
  message: string;
  mend: string;
  rule?: 'limit';
}

/** Replaces `remove` lines from index `at` with `add`. */
export interface Edit {
  at: number;
  remove: number;
  add: string[];
  /** The lines of the asker's own hunk, which the stored diff goes on showing. */
  shown?: { from: number; to: number };
}

export const OTHER_FORMS = 'give the file as {path, old, new} or {path, content} in --from';

export function oldLines(hunk: Hunk): string[] {
  return hunk.rows.filter((row) => row.sign !== '+').map((row) => row.text);
}

export function newLines(hunk: Hunk): string[] {
  return hunk.rows.filter((row) => row.sign !== '-').map((row) => row.text);
}

const OPPOSITE: Record<Sign, Sign> = { ' ': ' ', '-': '+', '+': '-' };

export function reversed(hunk: Hunk): Hunk {
  const rows = hunk.rows.map(({ sign, text }) => ({ sign: OPPOSITE[sign], text }));
  return { oldAt: hunk.newAt, newAt: hunk.oldAt, rows };
}

/** A hunk with no file headers that starts from nothing is the way to write a new file. */
export function startsFromNothing(patch: Patch): boolean {
  const [hunk, second] = patch.hunks;
  return patch.action === 'change' && !!hunk && !second && !hunk.oldAt && oldLines(hunk).length === 0;
}

export function changingHunks(patch: Patch): Hunk[] {
  return patch.hunks.filter((hunk) => hunk.rows.some((row) => row.sign !== ' '));
}

export const TOO_LARGE = {
  rule: 'limit',
  message:
    'the change is more than a person could review: the limit in a need is 10,000 changed lines and 1 MiB of diffs',
  mend: 'Split it into several needs, or leave out generated files and describe them in the note.',
} as const satisfies Flaw;

/** For diffs as they were given, before any is parsed. It stops at the first line too many. */
export function areTooLarge(diffs: readonly string[]): boolean {
  if (diffs.reduce((bytes, diff) => bytes + Buffer.byteLength(diff), 0) > LIMITS.diffBytes) return true;
  let lines = 0;
  for (const diff of diffs)
    for (const _ of diff.matchAll(/(?:^|\n)(?!--- |\+\+\+ )[-+]/g)) if (++lines > LIMITS.diffLines) return true;
  return false;
}
