import type { EvidenceFile } from '../../../schemas/evidence';
import { editsOf } from '../../domain/evidence/edits';
import { exactText, FileText } from '../../domain/evidence/file-text';
import {
  type Freshness,
  freshnessOf,
  isExact,
  isPlaced,
  type Located,
  locate,
  locateApplied,
  mayAddTwice,
} from '../../domain/evidence/locate';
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
import { type PlannedWrite, snapshotAfter } from '../../system/files/write-work-files';
import { type Links, targetAtAdd, whyRedirected } from './reach';

type Fresh = { freshness: 'fresh'; writes: PlannedWrite[]; isHalfDone?: boolean };
type Finding =
  | Fresh
  | { freshness: 'applied' }
  | { freshness: 'stale'; reason: string; misses?: { text: FileText; located: Located[] } };

export type Inspection = Finding & { path: string; renamedFrom?: string };
type Present = Extract<WorkFile, { kind: 'file' }>;

const APPLIED: Finding = { freshness: 'applied' };
const stale = (reason: string): Finding => ({ freshness: 'stale', reason });

/**
 * Compares each stored diff with the file as it is now, and works out what applying or reverting it would write.
 * `applied` means that there is nothing left to do. It goes one file at a time, as together they may be gigabytes.
 */
export function* inspect(files: EvidenceFile[], direction: 'apply' | 'revert', links: Links): Generator<Inspection> {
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
  const [move] = forward.freshness === 'fresh' ? forward.writes : [];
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
  const leavesNothing = finding.freshness === 'fresh' && finding.writes[0]?.bytes?.length === 0;
  if (!leavesNothing) return stale('it no longer holds exactly the lines that the diff deletes');
  return { freshness: 'fresh', writes: [removalOf(file.path, found)] };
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
    if (isOneFile && finding.freshness === 'fresh') return { ...finding, isHalfDone: true };
    return finding.freshness === 'applied' ? APPLIED : stale(`${from} is missing`);
  }
  const finding = inspectContent({ ...file, path: from }, source);
  if (finding.freshness === 'stale') return finding;
  const [edit] = finding.freshness === 'fresh' ? finding.writes : [];
  const removal = removalOf(from, source);
  if (isOneFile) return respelling(file, removal, edit);
  const write = { bytes: source.bytes, mode: source.mode, ...edit, path, from: snapshotOf(path, target) };
  if (target.kind !== 'file') return { freshness: 'fresh', writes: [write, removal] };
  // A killed run wrote the new name and did not get to remove the old.
  const isHalfDone = write.bytes !== undefined && target.bytes.equals(write.bytes);
  return isHalfDone
    ? { freshness: 'fresh', writes: [removal], isHalfDone }
    : stale(`it exists, so ${from} cannot be renamed to it`);
}

/** Where both names are one file, writing the new and removing the old would lose it. It is edited, then renamed. */
function respelling({ path, patch }: FileChange, removal: PlannedWrite, edit: PlannedWrite | undefined): Fresh {
  const move = { ...removal, from: edit ? snapshotAfter(edit) : removal.from, respell: path };
  return { freshness: 'fresh', writes: edit ? [edit, move] : [move], isHalfDone: !edit && patch.hunks.length > 0 };
}

function inspectContent(file: FileChange, found: Present | undefined): Finding {
  const { patch } = file;
  const bytes = found?.bytes ?? Buffer.alloc(0);
  const { executable } = patch;
  const from = snapshotOf(file.path, found ?? { kind: 'missing' });
  const fresh = (content: Uint8Array): Fresh => ({
    freshness: 'fresh',
    writes: [{ path: file.path, bytes: content, from, mode: found?.mode, executable }],
  });
  const modeIsDue = executable !== undefined && executable !== ((found?.mode ?? 0) & 0o100) > 0;
  const contentIsDone = modeIsDue && patch.action !== 'create' ? fresh(bytes) : APPLIED;
  if (patch.hunks.length === 0) return found && patch.action !== 'delete' ? contentIsDone : fresh(bytes);

  const decoded = exactText(bytes);
  if (decoded === undefined) return stale('it is not UTF-8 text');
  const text = new FileText(decoded);
  const located = locate(text, patch.hunks);
  const hash = file.before === undefined && file.after === undefined ? undefined : from.hash;
  const freshness = found ? contentFreshness(file, hash, text, located) : 'fresh';
  if (freshness === 'applied') return contentIsDone === APPLIED ? APPLIED : { ...fresh(bytes), isHalfDone: true };
  if (!located.every(isPlaced)) return { freshness: 'stale', reason: 'it has changed', misses: { text, located } };
  if (freshness === 'stale') return stale('it has changed, and may hold some or all of the change already');
  const asStored = hash !== undefined && hash === file.before && located.every((item) => isExact(text, item));
  const exactEdits = asStored ? editsOf(text, located, true) : undefined;
  const exact = exactEdits && Buffer.from(text.edited(exactEdits));
  if (exact && sha256(exact) === file.after) return fresh(exact);
  const edits = editsOf(text, located, false);
  return edits ? fresh(Buffer.from(text.edited(edits))) : stale('two hunks of its diff change the same lines');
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
  for (const each of inspect(files, 'apply', links))
    found.add(each.freshness === 'fresh' && each.isHalfDone ? 'partly-applied' : each.freshness);
  if (found.has('stale')) return 'stale';
  const [only = 'none'] = found;
  return found.size > 1 ? 'partly-applied' : only;
}
