import type { Application, Original } from '../../../schemas/application';
import type { EvidenceFile } from '../../../schemas/evidence';
import { Refused } from '../../domain/errors';
import { explainMisses } from '../../domain/evidence/check';
import {
  editsOf,
  type Freshness,
  freshnessOf,
  isExact,
  isPlaced,
  type Located,
  locate,
  locateApplied,
  mayAddTwice,
} from '../../domain/evidence/edits';
import { exactText, FileText } from '../../domain/evidence/file-text';
import { startsFromNothing } from '../../domain/evidence/patch';
import { type FileChange, reversedChange, storedChangeOf } from '../../domain/evidence/stored';
import { sha256 } from '../../domain/hash';
import type { EvidenceState } from '../../domain/needs/view';
import {
  areOneFileByCase,
  isSpelledSo,
  readWorkFile,
  realPathOf,
  snapshotOf,
  type WorkFile,
} from '../../system/files/work-files';
import {
  ChangedMeanwhile,
  clearLeftovers,
  modeAfter,
  type PlannedWrite,
  removeEmptyFolders,
  snapshotAfter,
  writeAllOrNone,
} from '../../system/files/write-work-files';
import { type Links, targetAtAdd, whyRedirected } from './reach';

interface Finding {
  freshness: Freshness;
  /** What is left to do; empty unless it is fresh. */
  writes: PlannedWrite[];
  isHalfDone?: boolean;
  /** Why it is stale. */
  reason?: string;
  misses?: { text: FileText; located: Located[] };
}

type Inspection = Finding & { path: string; renamedFrom?: string };
type Present = Extract<WorkFile, { kind: 'file' }>;

const APPLIED: Finding = { freshness: 'applied', writes: [] };
const fresh = (writes: PlannedWrite[], isHalfDone = false): Finding => ({ freshness: 'fresh', writes, isHalfDone });
const stale = (reason: string): Finding => ({ freshness: 'stale', writes: [], reason });

/**
 * Compares each stored diff with the file as it is now, and works out what applying or reverting it would write.
 * `applied` means that there is nothing left to do. It goes one file at a time, as together they may be gigabytes.
 */
function* inspect(files: EvidenceFile[], direction: 'apply' | 'revert', links: Links): Generator<Inspection> {
  for (const file of joinedByFile(files, links)) {
    const { path } = file;
    const change = storedChangeOf(file);
    if (!change) {
      yield { path, ...stale('its diff is not a unified diff that changes one file') };
      continue;
    }
    const finding = (direction === 'apply' ? inspectFile : inspectRevert)(change);
    // Asked after the file is read, so that a later change of link is caught by the write's snapshot.
    const redirected = whyRedirected(change, links);
    yield { path, renamedFrom: change.renamedFrom, ...(redirected ? stale(redirected) : finding) };
  }
}

/** Only what counts as applied is taken out, so that `revert` and `show` never disagree. */
function inspectRevert(change: FileChange): Finding {
  const forward = inspectFile(change);
  if (forward.freshness === 'stale') return forward;
  if (forward.freshness === 'fresh' && !forward.isHalfDone) return APPLIED;
  const [move] = forward.writes;
  // A respelling that stopped after its edit has the old name still.
  const done = move?.respell
    ? { ...change, path: move.path, patch: { ...change.patch, action: 'change' as const }, renamedFrom: undefined }
    : change;
  const backward = inspectFile(reversedChange(done));
  return backward.freshness === 'applied' ? stale('it has changed, and may or may not hold the change') : backward;
}

/** Another tool may list one file twice. Its diffs are joined, or the second write would undo the first. */
function joinedByFile(files: EvidenceFile[], links: Links): EvidenceFile[] {
  const joined = new Map<string, EvidenceFile>();
  for (const file of files) {
    // Two files that a link has joined since `add` stay apart, so that each is checked.
    const key = links ? targetAtAdd(file.path, links) : realPathOf(file.path);
    const first = joined.get(key);
    joined.set(key, first ? { path: first.path, diff: `${first.diff.replace(/\n$/, '')}\n${file.diff}` } : file);
  }
  return [...joined.values()];
}

function inspectFile(file: FileChange): Finding {
  const { patch } = file;
  const found = readWorkFile(file.path);
  if (found.kind === 'unusable') return stale(found.reason);
  if (patch.action === 'rename') return inspectRename(file, found);
  const creates = patch.action === 'create' || (startsFromNothing(patch) && !file.before);
  if (found.kind === 'missing') {
    if (patch.action === 'delete') return APPLIED;
    return creates ? inspectContent(file, undefined) : stale('it is missing');
  }
  const finding = inspectContent(file, found);
  const named = patch.action === 'change' && (patch.oldName !== undefined || found.bytes.length === 0);
  if (creates && !named) {
    const isMade = patch.hunks.length === 0 ? found.bytes.length === 0 : finding.freshness === 'applied';
    return isMade ? APPLIED : stale('the diff creates it, but it exists with other content');
  }
  if (patch.action !== 'delete') return finding;
  if (finding.writes[0]?.bytes?.length === 0) return fresh([removalOf(file.path, found)]);
  return stale('it no longer holds exactly the lines that the diff deletes');
}

function removalOf(path: string, found: Present): PlannedWrite {
  return { path, bytes: undefined, from: snapshotOf(path, found) };
}

function inspectRename(file: FileChange, target: WorkFile): Finding {
  const { path, patch, renamedFrom: from = path } = file;
  const isOneFile = areOneFileByCase(from, path);
  if (!isOneFile && realPathOf(from) === realPathOf(path)) return stale('its diff names no file to rename');
  const source: WorkFile = isOneFile && isSpelledSo(path) ? { kind: 'missing' } : readWorkFile(from);
  if (source.kind === 'unusable') return stale(`${from}: ${source.reason}`);
  if (source.kind === 'missing') {
    if (target.kind !== 'file') return stale(`${from} is missing`);
    const finding = patch.hunks.length === 0 ? APPLIED : inspectContent(file, target);
    // The revert of a respelling may have stopped after its edit.
    if (isOneFile && finding.freshness === 'fresh') return fresh(finding.writes, true);
    return finding.freshness === 'applied' ? APPLIED : stale(`${from} is missing`);
  }
  const finding = inspectContent({ ...file, path: from }, source);
  if (finding.freshness === 'stale') return finding;
  const [edit] = finding.writes;
  const removal = removalOf(from, source);
  if (isOneFile) {
    // Writing the new name and removing the old would lose the file. It is edited, then renamed.
    const move = { ...removal, from: edit ? snapshotAfter(edit) : removal.from, respell: path };
    return edit ? fresh([edit, move]) : fresh([move], patch.hunks.length > 0);
  }
  const write = { bytes: source.bytes, mode: source.mode, ...edit, path, from: snapshotOf(path, target) };
  if (target.kind !== 'file') return fresh([write, removal]);
  // A killed run wrote the new name and did not get to remove the old.
  if (write.bytes && target.bytes.equals(write.bytes)) return fresh([removal], true);
  return stale(`it exists, so ${from} cannot be renamed to it`);
}

function inspectContent(file: FileChange, found: Present | undefined): Finding {
  const { action, executable, hunks } = file.patch;
  const bytes = found?.bytes ?? Buffer.alloc(0);
  const from = snapshotOf(file.path, found ?? { kind: 'missing' });
  const writing = (content: Uint8Array, isHalfDone = false): Finding =>
    fresh([{ path: file.path, bytes: content, from, mode: found?.mode, executable }], isHalfDone);
  const isExecutable = ((found?.mode ?? 0) & 0o100) !== 0;
  const isModeDue = action !== 'create' && executable !== undefined && executable !== isExecutable;
  if (hunks.length === 0) return found && action !== 'delete' && !isModeDue ? APPLIED : writing(bytes);

  const decoded = exactText(bytes);
  if (decoded === undefined) return stale('it is not UTF-8 text');
  const text = new FileText(decoded);
  const located = locate(text, hunks);
  const hash = file.before === undefined && file.after === undefined ? undefined : from.hash;
  const freshness = found ? contentFreshness(file, hash, text, located) : 'fresh';
  if (freshness === 'applied') return isModeDue ? writing(bytes, true) : APPLIED;
  if (!located.every(isPlaced)) return { ...stale('it has changed'), misses: { text, located } };
  if (freshness === 'stale') return stale('it has changed, and may hold some or all of the change already');
  const asStored = hash !== undefined && hash === file.before && located.every((item) => isExact(text, item));
  const exactEdits = asStored ? editsOf(text, located, true) : undefined;
  const exact = exactEdits && Buffer.from(text.edited(exactEdits));
  if (exact && sha256(exact) === file.after) return writing(exact);
  const edits = editsOf(text, located, false);
  return edits ? writing(Buffer.from(text.edited(edits))) : stale('two hunks of its diff change the same lines');
}

/** The diff must match either way; the hashes only say which side the file is on. */
function contentFreshness(file: FileChange, hash: string | undefined, text: FileText, located: Located[]): Freshness {
  if (hash === undefined) return freshnessOf(text, located);
  if (hash === file.before) return located.every(isPlaced) ? 'fresh' : 'stale';
  if (hash === file.after && locateApplied(text, located).every(isPlaced)) return 'applied';
  const freshness = freshnessOf(text, located);
  return freshness === 'fresh' && mayAddTwice(text, located) ? 'stale' : freshness;
}

/** How a need's files stand on this host. */
export function evidenceStateOf(files: EvidenceFile[], links?: Links): EvidenceState {
  const found = new Set<EvidenceState>();
  for (const each of inspect(files, 'apply', links)) found.add(each.isHalfDone ? 'partly-applied' : each.freshness);
  if (found.has('stale')) return 'stale';
  const [only = 'none'] = found;
  return found.size > 1 ? 'partly-applied' : only;
}

type Direction = 'apply' | 'revert';

/** What a revert needs besides the diff, to give back exactly what was there. */
export type WayBack = Pick<Application, 'originals' | 'folders'>;

const WORDS: Record<Direction, { stale: string; mend: string }> = {
  apply: {
    stale: 'it no longer applies',
    mend: 'Make the diff again from the files as they are now, and add a new need.',
  },
  revert: {
    stale: 'it can no longer be taken out',
    mend: 'Take the change out by hand; `needs show` prints the diff.',
  },
};

/**
 * Applies what is not yet applied: all of it or none. Returns the paths that it wrote or removed.
 * `confirm` runs when all is staged and nothing has changed yet, and throws to call it off.
 */
export function applyEvidence(
  files: EvidenceFile[],
  confirm?: (wayBack: WayBack) => void,
  links?: Links,
): { changed: string[] } {
  const originals: Original[] = [];
  const noted = (write: PlannedWrite): PlannedWrite => {
    const { hash, mode, link } = write.from;
    const losesMode = write.bytes ? write.executable !== undefined : !write.respell;
    if (hash && mode !== undefined && losesMode) originals.push({ path: write.path, mode, ...(link && { link }) });
    return write;
  };
  return { changed: change(files, links, 'apply', noted, (folders) => confirm?.({ originals, folders })) };
}

/** Takes out what is applied, in the same way. */
export function revertEvidence(
  files: EvidenceFile[],
  wayBack: WayBack,
  confirm?: () => void,
  links?: Links,
): { changed: string[] } {
  const originals = new Map(wayBack.originals.map((original) => [original.path, original]));
  const changed = change(files, links, 'revert', (write) => restored(write, originals.get(write.path)), confirm);
  removeEmptyFolders(wayBack.folders);
  return { changed };
}

/** A file that comes back gets its old mode, or is a link again. A mode that somebody has set since is kept. */
function restored(write: PlannedWrite, original: Original | undefined): PlannedWrite {
  if (!original || !write.bytes) return write;
  const { mode, link } = original;
  if (write.mode === undefined) return link ? { ...write, bytes: undefined, link } : { ...write, mode };
  const isAsApplied = write.executable !== undefined && write.mode === modeAfter(mode, !write.executable);
  return isAsApplied ? { ...write, mode, executable: undefined } : write;
}

function change(
  files: EvidenceFile[],
  links: Links,
  direction: Direction,
  each: (write: PlannedWrite) => PlannedWrite,
  confirm: ((folders: string[]) => void) | undefined,
): string[] {
  // Temporary files are cleared beside every file, as a killed run may have left one beside a file that needs no write now.
  const touched: string[] = [];
  function* planned(): Generator<PlannedWrite> {
    const reasons: string[] = [];
    for (const { path, renamedFrom = path, writes, reason, misses } of inspect(files, direction, links)) {
      if (misses)
        reasons.push(...explainMisses(misses.text, misses.located).map(({ message }) => `${path}: ${message}`));
      else if (reason) reasons.push(`${path}: ${reason}`);
      if (reasons.length === 0) yield* writes.map(each);
      touched.push(path, renamedFrom);
    }
    if (reasons.length > 0) throw staleRefusal(direction, reasons);
  }
  try {
    const changed = writeAllOrNone(planned(), confirm);
    clearLeftovers(touched);
    return changed;
  } catch (error) {
    if (!(error instanceof ChangedMeanwhile)) throw error;
    throw staleRefusal(direction, [`${error.path}: it was changed while \`needs ${direction}\` ran`], error.kept);
  }
}

function staleRefusal(direction: Direction, reasons: string[], kept: string[] = []): Refused {
  const { stale, mend } = WORDS[direction];
  const result =
    kept.length === 0
      ? 'so no file was changed'
      : `so it was called off. These were saved again after they were changed, and are left as saved: ${kept.join(', ')}`;
  const problems = reasons.map((message) => ({ rule: 'diffCheck', field: 'evidence.files', message, mend }));
  return new Refused(`The diff is stale: ${stale}, ${result}.`, mend, problems);
}
