import { rmSync } from 'node:fs';
import { LIMITS } from '../../../schemas/limits';
import type { Changes, Session } from '../../../schemas/session';
import { maskedContent } from '../../domain/dialogs/masking';
import { messageOf, orNothing } from '../../domain/errors';
import { redactedStart } from '../../domain/sessions/message';
import { numbering } from '../../domain/text/secrets';
import { iso } from '../../domain/time';
import type { Review } from '../../domain/words/review';
import { gitRootOf } from '../../system/programs/git';
import { type ChangedFile, type Snapshot, Snapshots } from '../../system/programs/snapshots';
import { sessionFolder } from '../../system/state/session-folder';
import type { Context } from '../context/context';

// What has changed in the checkout of a session of this host, since its task began.

/** The hooks' own note of a task, which no agent can edit. Without a `base`, `whyNot` has the reason. */
interface TaskNote {
  task: string;
  since: string;
  base?: Snapshot;
  whyNot?: string;
}

const TASK = 'task';
const REPOSITORY = 'git';
const MOST_NAMED = 3;

export function notedTask({ env }: Context, sessionId: string): TaskNote | undefined {
  return orNothing(() => sessionFolder<TaskNote>(env, sessionId).read(TASK));
}

function snapshotsOf({ env }: Context, sessionId: string, root: string): Snapshots {
  return new Snapshots(env, sessionFolder(env, sessionId).fileOf(REPOSITORY), root);
}

/** It runs before the agent has the prompt, so that what was there already is not put down to the task. It never throws. */
export function beginTask(context: Context, { id, cwd, task = '' }: Session): void {
  const [folder, root] = [sessionFolder<TaskNote>(context.env, id), gitRootOf(cwd)];
  const note: TaskNote = { task, since: iso(context.now()) };
  try {
    rmSync(folder.fileOf(REPOSITORY), { recursive: true, force: true });
    if (root) note.base = snapshotsOf(context, id, root).take();
    else note.whyNot = 'its folder is in no git checkout';
  } catch (error) {
    note.whyNot = messageOf(error);
  }
  orNothing(() => folder.write(TASK, note));
}

interface Comparison {
  commits: string[];
  files: ChangedFile[];
  /** Those of `files`, and of the files that changed too and are too large to compare. */
  paths: string[];
  diffsOf(paths: string[]): string[];
}

function compare(context: Context, sessionId: string, note: TaskNote | undefined): Comparison {
  if (!note?.base) throw new Error(note?.whyNot ?? 'its host has not seen it begin a task');
  const { base } = note;
  const snapshots = snapshotsOf(context, sessionId, base.root);
  const now = snapshots.take();
  const files = snapshots.filesBetween(base, now);
  const large = Object.keys(now.large).filter((path) => now.large[path] !== base.large[path]);
  return {
    commits: snapshots.commitsBetween(base, now),
    files,
    paths: [...new Set([...files.map(({ path }) => path), ...large])],
    diffsOf: (paths) => snapshots.diffsBetween(base, now, paths),
  };
}

function summaryOf({ commits, files, paths }: Comparison): Changes {
  const sum = (key: 'added' | 'removed'): number => files.reduce((total, file) => total + file[key], 0);
  const names = paths.slice(0, MOST_NAMED).map((path) => redactedStart(path, 200));
  return { commits: commits.length, files: paths.length, added: sum('added'), removed: sum('removed'), names };
}

/** Nothing where it cannot be told. */
export function changesOf(context: Context, sessionId: string): Changes | undefined {
  return orNothing(() => summaryOf(compare(context, sessionId, notedTask(context, sessionId))));
}

/** Of a diff's heading, only what says that the file is new, gone, binary or executable. */
function withoutNames(diff: string): string {
  const [heading = ''] = diff.split(/^@@ /m, 1);
  return heading.replace(/^(index|---|\+\+\+) .*\n/gm, '') + diff.slice(heading.length);
}

/** Those that fit in `room`, in their order. */
function fitting<T>(all: T[], sizeOf: (each: T) => number, room: number): T[] {
  let left = room;
  return all.filter((each) => {
    const fits = sizeOf(each) <= left;
    if (fits) left -= sizeOf(each);
    return fits;
  });
}

function shownFiles({ files, diffsOf }: Comparison): Review['files'] {
  const listed = fitting(files, ({ added, removed }) => added + removed, LIMITS.diffLines).slice(0, LIMITS.files);
  const paths = listed.map(({ path }) => path);
  const diffs = diffsOf(paths).map((diff, at) => ({ path: paths[at] ?? '', diff: withoutNames(diff) }));
  return fitting(diffs, ({ diff }) => Buffer.byteLength(diff), LIMITS.reviewBytes);
}

export function reviewOf(context: Context, sessionId: string): Review {
  const note = notedTask(context, sessionId);
  const about = { host: context.store.host, sessionId, commits: [], files: [], leftOut: [] };
  try {
    const comparison = compare(context, sessionId, note);
    const shown = shownFiles(comparison);
    const isShown = new Set(shown.map(({ path }) => path));
    const leftOut = comparison.paths.filter((path) => !isShown.has(path));
    const numberOf = numbering();
    // As a dialog is masked, so that a value which is hidden in one file is hidden in all.
    const made = shown.map((file) => ({ ...file, isMade: true }));
    const exact = { type: 'permission', tool: '', cwd: '', files: made, always: comparison.commits } as const;
    const { files = [], always: commits = [] } = maskedContent(exact, (value) => String(numberOf(value)));
    const changes = summaryOf(comparison);
    return {
      ...about,
      status: 'ready',
      since: note?.since,
      changes,
      commits,
      files: files.map(({ path, diff }) => ({ path, diff })),
      leftOut: leftOut.slice(0, LIMITS.files),
    };
  } catch (error) {
    return { ...about, status: 'failed', why: redactedStart(messageOf(error), 500) };
  }
}
