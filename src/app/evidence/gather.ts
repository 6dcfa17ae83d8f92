import { resolve } from 'node:path';
import type { EvidenceFile, FileInput } from '../../../schemas/evidence';
import { LIMITS } from '../../../schemas/limits';
import type { Problem } from '../../domain/errors';
import { NO_CHANGE } from '../../domain/evidence/check';
import { parseDiff } from '../../domain/evidence/parse';
import type { Flaw, Patch } from '../../domain/evidence/patch';
import { clipped } from '../../domain/text/on-demand';
import { areOneFileByCase, realPathOf } from '../../system/files/work-files';
import { gitRootOf } from '../../system/programs/git';
import { FileDraft, type Room } from './draft';
import { Paths, placePatches } from './paths';
import { type Reach, WHOLE_DISK } from './reach';

export interface Gathered {
  files: EvidenceFile[];
  problems: Problem[];
  projectRoot: string;
}

const SPLIT = 'Split the change into several needs.';
const TOO_MANY: Flaw = { rule: 'limit', message: `over the limit of ${LIMITS.files} files in a need`, mend: SPLIT };
const NO_PATH: Flaw = {
  message: 'the diff names no file',
  mend: 'Put `--- a/PATH` and `+++ b/PATH` lines above the first `@@`, or give it as {path, diff} in --from.',
};
const BAD_FORM: Flaw = {
  message: 'a file must be exactly one of {path, diff}, {path, old, new} and {path, content}',
  mend: 'Give the path and the keys of one form, and no others.',
};

/** Checks the asker's changes against the files on disk, and turns them into diffs that apply exactly. */
export function gatherEvidence(
  input: { diff?: string; files: FileInput[] },
  folder: string,
  reach = WHOLE_DISK,
): Gathered {
  const cwd = resolve(folder);
  const projectRoot = gitRootOf(cwd) ?? cwd;
  const gathering = new Gathering(cwd, projectRoot, reach);
  if (input.diff !== undefined) gathering.addDiff('diff', input.diff, undefined);
  for (const [index, file] of input.files.entries()) gathering.addFile(`evidence.files[${index}]`, file);
  return { files: gathering.finish(), problems: gathering.problems, projectRoot };
}

/** `field` stays empty for a file that is only read, as the source of a copy. */
interface Entry {
  draft: FileDraft;
  field: string;
  failed: boolean;
}

interface Step {
  field: string;
  path: string;
  change(draft: FileDraft): Flaw[];
}

/** Notes each change first, and then works through one file at a time: together they may be gigabytes. */
class Gathering {
  readonly problems: Problem[] = [];
  /** By real path. The two ends of a rename or a copy share one list. */
  private readonly steps = new Map<string, Step[]>();
  private readonly targets = new Set<string>();
  /** The files of the list that is being worked through. */
  private readonly entries = new Map<string, Entry>();
  private readonly paths: Paths;
  private readonly room: Room = { bytes: LIMITS.diffBytes, lines: LIMITS.diffLines };

  constructor(
    cwd: string,
    root: string,
    private readonly reach: Reach,
  ) {
    this.paths = new Paths(cwd, root, reach, (path) => this.steps.has(path));
  }

  addFile(field: string, { path, diff, old, new: replacement, content }: FileInput): void {
    const forms = [diff, old ?? replacement, content].filter((value) => value !== undefined).length;
    const target = path ? this.paths.given(path) : undefined;
    if (forms !== 1) this.report(field, target, [BAD_FORM]);
    else if (diff !== undefined) this.addDiff(field, diff, target);
    else if (target && content !== undefined) this.step(field, target, (draft) => draft.overwrite(content));
    else if (target && old !== undefined && replacement !== undefined) {
      this.step(field, target, (draft) => draft.replace(old, replacement));
    } else this.report(field, target, [BAD_FORM]);
  }

  addDiff(field: string, diff: string, target: string | undefined): void {
    const { patches, flaws } = parseDiff(diff);
    this.report(field, target, flaws);
    if (target && new Set(patches.map((patch) => patch.newName ?? patch.oldName)).size > 1) {
      const mend = 'Leave `path` out, so that the headers name the files, or give each file its own entry.';
      this.report(field, target, [{ message: 'its diff changes several files', mend }]);
      return;
    }
    const place = target ? () => this.paths : placePatches(patches, this.paths);
    for (const patch of patches) {
      const paths = patch.flaws.length > 0 ? this.paths : place(patch);
      if (paths instanceof Paths) this.addPatch(field, patch, paths, target);
      else this.report(field, undefined, [paths]);
    }
  }

  finish(): EvidenceFile[] {
    const files: EvidenceFile[] = [];
    for (const steps of new Set(this.steps.values())) {
      for (const step of steps) if (this.problems.length < LIMITS.problems) this.run(step);
      for (const { draft, field, failed } of this.entries.values()) {
        if (failed || draft.renamedTo) continue;
        const file = draft.toEvidence(this.room);
        if (file && 'diff' in file) files.push(file);
        else if (field !== '') this.report(field, draft.path, [file ?? NO_CHANGE]);
      }
      this.entries.clear();
    }
    return files;
  }

  private addPatch(field: string, patch: Patch, paths: Paths, target: string | undefined): void {
    const { action } = patch;
    if (action === 'rename' || action === 'copy') {
      const { from, to } = paths.moved(patch);
      if (this.refuses(field, from) || this.refuses(field, to)) return;
      if (action === 'rename' && areOneFileByCase(from, to)) {
        this.step(field, from, (draft) => (patch.flaws.length > 0 ? patch.flaws : draft.respell(to, patch)));
        return;
      }
      this.join(from, to);
      this.step(field, to, (draft) => {
        const { draft: source } = this.entryOf(from);
        const obstacles = [...patch.flaws, ...obstaclesOf(source, from)];
        const flaws = obstacles.length > 0 ? obstacles : draft.takeFrom(source, action);
        return flaws.length > 0 ? flaws : draft.patch(patch);
      });
      return;
    }
    const path = target ?? paths.named(patch);
    const isBare = patch.hunks.length > 0 && patch.hunks.every((hunk) => hunk.rows.length === 0);
    if (patch.flaws.length > 0) this.report(field, path, patch.flaws);
    else if (isBare && action === 'change') this.report(field, path, [NO_CHANGE]);
    else if (path === undefined) this.report(field, path, [NO_PATH]);
    else this.step(field, path, (draft) => draft.patch(patch));
  }

  private refuses(field: string, path: string): boolean {
    const flaw = this.reach.whyNot(path);
    if (flaw) this.report(field, path, [flaw]);
    return flaw !== undefined;
  }

  private step(field: string, path: string, change: Step['change']): void {
    if (this.targets.size > LIMITS.files || this.refuses(field, path)) return;
    const key = realPathOf(path);
    if (this.targets.add(key).size > LIMITS.files) this.report(field, path, [TOO_MANY]);
    else this.stepsOf(key).push({ field, path, change });
  }

  private stepsOf(key: string): Step[] {
    const steps = this.steps.get(key) ?? [];
    this.steps.set(key, steps);
    return steps;
  }

  private join(from: string, to: string): void {
    if (this.targets.size > LIMITS.files) return;
    const [source, target] = [realPathOf(from), realPathOf(to)];
    const kept = this.steps.get(source) ?? this.stepsOf(target);
    const other = this.steps.get(target) ?? kept;
    this.steps.set(source, kept).set(target, kept);
    if (other === kept) return;
    for (const step of other) kept.push(step);
    for (const [key, steps] of this.steps) if (steps === other) this.steps.set(key, kept);
  }

  private run({ field, path, change }: Step): void {
    const entry = this.entryOf(path);
    entry.field = field;
    const obstacles = obstaclesOf(entry.draft, path);
    const flaws = obstacles.length > 0 ? obstacles : change(entry.draft);
    entry.failed ||= flaws.length > 0;
    this.report(field, path, flaws);
  }

  private entryOf(path: string): Entry {
    const key = realPathOf(path);
    const entry = this.entries.get(key) ?? { draft: new FileDraft(path, this.reach), field: '', failed: false };
    this.entries.set(key, entry);
    return entry;
  }

  private report(field: string, path: string | undefined, flaws: Flaw[]): void {
    if (flaws.length === 0 || this.problems.length >= LIMITS.problems) return;
    const subject = path === undefined ? '' : `${clipped(path)}: `;
    for (const { rule = 'diffCheck', message, mend } of flaws) {
      this.problems.push({ rule, field, message: subject + message, mend });
    }
  }
}

function obstaclesOf(draft: FileDraft, path: string): Flaw[] {
  if (draft.obstacle) return [draft.obstacle];
  if (draft.renamedTo)
    return [{ message: `the file is renamed to ${draft.renamedTo}, and then used again`, mend: SPLIT }];
  if (draft.path === path) return [];
  return [{ message: `it is the same file as ${draft.path}, through a link`, mend: 'Use one path for both changes.' }];
}
