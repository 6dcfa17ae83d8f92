import { dirname } from 'node:path';
import type { EvidenceFile } from '../../../schemas/evidence';
import { LIMITS } from '../../../schemas/limits';
import { dropsPrivateValue } from '../../domain/dialogs/masking';
import {
  ALREADY_APPLIED,
  type CheckedPatch,
  checkHunks,
  checkReplacement,
  inStyleOf,
} from '../../domain/evidence/check';
import { editsBetween } from '../../domain/evidence/edits';
import { exactText, FileText } from '../../domain/evidence/file-text';
import {
  changingHunks,
  type Edit,
  type Flaw,
  newLines,
  type Patch,
  startsFromNothing,
  TOO_LARGE,
} from '../../domain/evidence/patch';
import { renderHeading, renderHunks } from '../../domain/evidence/render';
import { sha256 } from '../../domain/hash';
import { isLink, isSpelledSo, realPathOf } from '../../system/files/work-files';
import { blobIdOf } from '../../system/programs/git';
import type { Reach } from './reach';

export const SPLIT = 'Split the change into several needs.';
const IN_NOTE = 'Leave this file out, and describe the change in the note.';
const MISSING: Flaw = {
  message: 'the file does not exist',
  mend: 'Give a path from the working directory or the repository root. For a new file, use `--- /dev/null` or {path, content}.',
};
const EXISTS: Flaw = {
  message: 'the diff makes a new file, but the file already exists',
  mend: 'Send a diff against its present lines, with context, or give {path, content} to replace it whole.',
};
const NOT_TEXT: Flaw = { message: 'the file is binary or not UTF-8 text, so a diff could corrupt it', mend: IN_NOTE };
const PRIVATE_VALUES: Flaw = {
  message: 'replacing all of it would store the values that it holds now, which may be secrets',
  mend: 'Records get synced. Give {path, old, new} for a line that holds no secret. Or leave this file out, and describe the change in the note.',
};
/** Each step reads the whole text, so many steps on one large file would take quadratic time. */
const MOST_TEXT_READ = 4 * LIMITS.evidenceFileBytes;
const TOO_MANY_STEPS: Flaw = {
  rule: 'limit',
  message: 'the input comes back to this file too many times for its size',
  mend: 'Put all its hunks under one pair of `---` and `+++` lines.',
};

const applied = (lead: string): Flaw => ({ ...ALREADY_APPLIED, message: `${lead} ${ALREADY_APPLIED.message}` });
const leaveOut = (message: string): Flaw => ({ message, mend: IN_NOTE });

/** How much of the size limits is left for the diffs of a need. */
export interface Room {
  bytes: number;
  lines: number;
}

/** One file as the input leaves it so far. Each step returns what is wrong with it; several may touch one file. */
export class FileDraft {
  /** The input that last changed it. It stays empty for a file that is only read, as the source of a copy. */
  field = '';
  hasFailed = false;
  renamedTo: string | undefined;
  private original: { path: string; hash: string; text: string | undefined; executable: boolean } | undefined;
  private obstacle: Flaw | undefined;
  private exists = false;
  private respelledAs: string | undefined;
  private textRead = 0;
  /** Undefined where the file is not UTF-8 text. */
  private text: string | undefined = '';
  private executable: boolean | undefined;
  /** The asker's own edits, for as long as they are the only ones. */
  private edits: Edit[] | undefined;

  constructor(
    readonly path: string,
    reach: Reach,
  ) {
    const found = reach.read(path);
    if (found.kind === 'unusable') {
      this.obstacle = { message: found.reason, mend: IN_NOTE, rule: found.overLimit ? 'limit' : undefined };
    } else if (found.kind === 'file') {
      this.exists = true;
      this.text = exactText(found.bytes);
      this.original = { path, hash: sha256(found.bytes), text: this.text, executable: (found.mode & 0o100) !== 0 };
    }
  }

  /** Why no step can work on the file under this name. */
  obstacleTo(path: string): Flaw | undefined {
    if (this.obstacle) return this.obstacle;
    if (this.renamedTo)
      return { message: `the file is renamed to ${this.renamedTo}, and then used again`, mend: SPLIT };
    if (this.path === path) return undefined;
    return { message: `it is the same file as ${this.path}, through a link`, mend: 'Use one path for both changes.' };
  }

  patch(patch: Patch): Flaw[] {
    const hunks = changingHunks(patch);
    const headerless = patch.oldName === undefined && hunks[0]?.oldAt === 0 && this.text !== '';
    const creates = patch.action === 'create' || (startsFromNothing(patch) && (!this.exists || headerless));
    if (creates && this.exists)
      return [this.text === hunks.flatMap(newLines).join('') ? applied('the new file already exists:') : EXISTS];
    if (!creates && !this.exists)
      return [patch.action === 'delete' ? applied('the file does not exist: either the path is wrong, or') : MISSING];
    const sameMode = patch.executable !== undefined && patch.executable === this.original?.executable;
    if (patch.action === 'change' && hunks.length === 0 && sameMode) return [ALREADY_APPLIED];
    const flaws = hunks.length === 0 ? [] : this.change((text) => checkPatch(text, patch));
    if (flaws.length > 0) return flaws;
    if (patch.action === 'delete' && this.text !== '') {
      const mend = 'Show every line of the file as removed, as `git diff` does without `-D`.';
      return [{ message: 'the diff deletes the file, but the file has lines that the diff does not show', mend }];
    }
    this.exists = patch.action !== 'delete';
    this.executable = patch.executable ?? this.executable;
    return [];
  }

  replace(old: string, replacement: string): Flaw[] {
    if (!this.exists && old !== '') return [MISSING];
    return this.change((text) => checkReplacement(text, old, replacement));
  }

  overwrite(content: string): Flaw[] {
    if (dropsPrivateValue(realPathOf(this.path), this.original?.text ?? '', content)) return [PRIVATE_VALUES];
    return this.change((text) => ({ text: inStyleOf(text, content) }));
  }

  /** Starts this file as the rename or the copy of another. */
  takeFrom(source: FileDraft, action: 'rename' | 'copy'): Flaw[] {
    if (!source.exists)
      return [this.exists ? ALREADY_APPLIED : { ...MISSING, message: `${source.path} does not exist` }];
    if (this.exists || this.original) return [EXISTS];
    if (action === 'copy') {
      // Git's copies start from the file as it was, whatever else the diff does to it.
      const { text } = source.original ?? { text: source.text };
      this.executable = source.original?.executable;
      return text === undefined ? [NOT_TEXT] : this.change(() => ({ text }));
    }
    if (isLink(source.path)) return [leaveOut(`${source.path} is a symbolic link, not a regular file`)];
    this.original = source.original;
    this.text = source.text;
    this.edits = source.edits;
    this.executable = source.executable;
    this.exists = true;
    source.renamedTo = this.path;
    return [];
  }

  /** A rename that changes only case, on a disk where both names are this file. */
  respell(path: string, patch: Patch): Flaw[] {
    if (dirname(path) !== dirname(this.path)) {
      return [leaveOut("the diff changes only the case of a folder's name, which this disk ignores")];
    }
    if (isSpelledSo(path)) return [ALREADY_APPLIED];
    if (isLink(this.path)) return [leaveOut('it is a symbolic link, not a regular file')];
    this.respelledAs = path;
    return this.patch(patch);
  }

  /** The file as it is stored; undefined where the steps add up to no change. */
  toEvidence(room: Room): EvidenceFile | Flaw | undefined {
    const { original, exists, text } = this;
    if (!original && !exists) return undefined;
    // A file that is renamed and then deleted is deleted under its first name.
    const path = original && !exists ? original.path : (this.respelledAs ?? this.path);
    const heading = renderHeading({
      path,
      action: original ? (exists ? 'change' : 'delete') : 'create',
      renamedFrom: original?.path === path ? undefined : original?.path,
      executable: this.executable === original?.executable ? undefined : this.executable,
    });
    const before = original?.hash ?? '';
    let hunks = '';
    if (text !== undefined && text !== (original?.text ?? '')) {
      if (room.lines < 0 || Math.abs(text.length - (original?.text?.length ?? 0)) > room.bytes) return TOO_LARGE;
      const file = new FileText(original?.text ?? '');
      const edits = this.edits ?? editsBetween(file, new FileText(text), room.lines);
      if (!edits) return TOO_LARGE;
      for (const { remove, add } of edits) room.lines -= remove + add.length;
      if (room.lines < 0) return TOO_LARGE;
      hunks = renderHunks(path, file, edits);
      room.bytes -= Buffer.byteLength(hunks);
      if (room.bytes < 0) return TOO_LARGE;
    }
    const after = exists ? (text === undefined ? before : sha256(text)) : '';
    // A copy, as a slice of a string keeps the whole file in memory.
    const diff = Buffer.from(heading + hunks).toString();
    return diff === '' ? undefined : { path, diff, before, after };
  }

  private change(check: (text: string) => CheckedPatch): Flaw[] {
    if (this.text === undefined) return [NOT_TEXT];
    this.textRead += this.text.length;
    if (this.textRead > MOST_TEXT_READ) this.obstacle = TOO_MANY_STEPS;
    const checked = check(this.text);
    if ('flaws' in checked) return checked.flaws;
    if (/[\0\p{Surrogate}]/u.test(checked.text)) return [leaveOut('the new content is binary, not text')];
    this.edits = this.text === (this.original?.text ?? '') ? checked.edits : undefined;
    this.text = checked.text;
    this.exists = true;
    return [];
  }
}

/** Git's object ids tell what the lines alone cannot: which side of the diff the file is on. */
function checkPatch(text: string, patch: Patch): CheckedPatch {
  const id = patch.blobs ? blobIdOf(text) : '';
  const isSide = (side: 'before' | 'after'): boolean => !!patch.blobs && id.startsWith(patch.blobs[side]);
  if (isSide('after') && !isSide('before')) return { flaws: [ALREADY_APPLIED] };
  const checked = checkHunks(new FileText(text), changingHunks(patch), isSide('before'));
  // A diff that was edited or re-saved since git wrote it does not give git's result.
  const altered = isSide('before') && 'text' in checked && !blobIdOf(checked.text).startsWith(patch.blobs?.after ?? '');
  return altered ? checkHunks(new FileText(text), changingHunks(patch), false) : checked;
}
