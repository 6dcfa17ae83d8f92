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
import { FileDraft, type Room, SPLIT } from './draft';
import { Paths, placePatches } from './paths';
import { type Reach, WHOLE_DISK } from './reach';

export interface Gathered {
  files: EvidenceFile[];
  problems: Problem[];
  projectRoot: string;
}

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

type Step = (draft: FileDraft) => Flaw[];

/** Notes each change first, and then works through one file at a time: together they may be gigabytes. */
class Gathering {
  readonly problems: Problem[] = [];
  /** By real path. The two ends of a rename or a copy share one list. */
  private readonly steps = new Map<string, (() => void)[]>();
  private readonly targets = new Set<string>();
  /** The files of the list that is being worked through. */
  private readonly drafts = new Map<string, FileDraft>();
  private readonly paths: Paths;
  private readonly room: Room = { bytes: LIMITS.diffBytes, lines: LIMITS.diffLines };

  constructor(cwd: string, root: string, reach: Reach) {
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
      for (const step of steps) if (this.problems.length < LIMITS.problems) step();
      for (const draft of this.drafts.values()) {
        if (draft.hasFailed || draft.renamedTo) continue;
        const file = draft.toEvidence(this.room);
        if (file && 'diff' in file) files.push(file);
        else if (draft.field !== '') this.report(draft.field, draft.path, [file ?? NO_CHANGE]);
      }
      this.drafts.clear();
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
        const source = this.draftOf(from);
        const obstacle = source.obstacleTo(from);
        if (obstacle) return [...patch.flaws, obstacle];
        const flaws = patch.flaws.length > 0 ? patch.flaws : draft.takeFrom(source, action);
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
    const flaw = this.paths.reach.whyNot(path);
    if (flaw) this.report(field, path, [flaw]);
    return flaw !== undefined;
  }

  private step(field: string, path: string, change: Step): void {
    if (this.targets.size > LIMITS.files || this.refuses(field, path)) return;
    const key = realPathOf(path);
    const run = (): void => {
      const draft = this.draftOf(path);
      const obstacle = draft.obstacleTo(path);
      const flaws = obstacle ? [obstacle] : change(draft);
      draft.field = field;
      draft.hasFailed ||= flaws.length > 0;
      this.report(field, path, flaws);
    };
    if (this.targets.add(key).size > LIMITS.files) this.report(field, path, [TOO_MANY]);
    else if (this.steps.has(key)) this.steps.get(key)?.push(run);
    else this.steps.set(key, [run]);
  }

  private join(from: string, to: string): void {
    if (this.targets.size > LIMITS.files) return;
    const [source, target] = [realPathOf(from), realPathOf(to)];
    const kept = this.steps.get(source) ?? this.steps.get(target) ?? [];
    const other = this.steps.get(target) ?? kept;
    this.steps.set(source, kept).set(target, kept);
    if (other === kept) return;
    for (const step of other) kept.push(step);
    for (const [key, steps] of this.steps) if (steps === other) this.steps.set(key, kept);
  }

  private draftOf(path: string): FileDraft {
    const key = realPathOf(path);
    const draft = this.drafts.get(key) ?? new FileDraft(path, this.paths.reach);
    this.drafts.set(key, draft);
    return draft;
  }

  private report(field: string, path: string | undefined, flaws: Flaw[]): void {
    if (flaws.length === 0 || this.problems.length >= LIMITS.problems) return;
    const subject = path === undefined ? '' : `${clipped(path)}: `;
    for (const { rule = 'diffCheck', message, mend } of flaws) {
      this.problems.push({ rule, field, message: subject + message, mend });
    }
  }
}
