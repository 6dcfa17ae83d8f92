import { isAbsolute } from 'node:path';
import type { EvidenceFile } from '../../../schemas/evidence';
import { editsOf } from '../../domain/evidence/edits';
import { exactText, FileText } from '../../domain/evidence/file-text';
import { type Freshness, freshnessOf, locateApplied, mayAddTwice } from '../../domain/evidence/freshness';
import { isExact, isPlaced, type Located, locate } from '../../domain/evidence/locate';
import { parseDiff } from '../../domain/evidence/parse';
import { changingHunks, type Patch, startsFromNothing } from '../../domain/evidence/patch';
import { sha256 } from '../../domain/hash';
import { readWorkFile, realPathOf, type WorkFile } from '../../system/work-files';
import type { FileWrite } from '../../system/write-work-files';

type Finding =
  | { freshness: 'fresh'; writes: FileWrite[] }
  | { freshness: 'applied'; renamedFrom?: string }
  | { freshness: 'stale'; reason: string; misses?: { text: FileText; located: Located[] } };

export type Inspection = Finding & { path: string };
type Present = Extract<WorkFile, { kind: 'file' }>;

const APPLIED: Finding = { freshness: 'applied' };
const stale = (reason: string): Finding => ({ freshness: 'stale', reason });

/**
 * Holds each stored diff against the file as it is now, and works out what applying it would write.
 * It goes one file at a time, as together they may be gigabytes.
 */
export function* inspect(files: EvidenceFile[]): Generator<Inspection> {
  for (const file of joinedByFile(files)) yield { path: file.path, ...inspectFile(file) };
}

/** Another tool may list one file twice; written apart, the second change would undo the first. */
function joinedByFile(files: EvidenceFile[]): EvidenceFile[] {
  const joined = new Map<string, EvidenceFile>();
  for (const file of files) {
    const key = realPathOf(file.path);
    const first = joined.get(key);
    joined.set(key, first ? { path: first.path, diff: `${first.diff.replace(/\n$/, '')}\n${file.diff}` } : file);
  }
  return [...joined.values()];
}

function storedPatch(diff: string): Patch | undefined {
  const { patches } = parseDiff(diff);
  const [first, ...rest] = patches;
  if (!first || patches.some((patch) => patch.flaws.length > 0)) return undefined;
  if (rest.some((patch) => patch.action !== 'change' || (first.newName && patch.newName !== first.newName)))
    return undefined;
  const hunks = patches.flatMap(changingHunks);
  const doesNothing = first.action === 'change' && hunks.length === 0 && first.executable === undefined;
  return doesNothing || first.action === 'copy' ? undefined : { ...first, hunks };
}

function inspectFile(file: EvidenceFile): Finding {
  const patch = storedPatch(file.diff);
  if (!patch) return stale('its diff is not a unified diff that changes one file');
  const found = readWorkFile(file.path);
  if (found.kind === 'unusable') return stale(found.reason);
  if (patch.action === 'rename') return inspectRename(file, patch, found);
  const creates = patch.action === 'create' || (startsFromNothing(patch) && !file.before);
  if (found.kind === 'missing') {
    if (patch.action === 'delete') return APPLIED;
    return creates ? inspectContent(file, patch, undefined) : stale('it is missing');
  }
  const finding = inspectContent(file, patch, found);
  const named = patch.action === 'change' && (patch.oldName !== undefined || found.bytes.length === 0);
  if (creates && !named) {
    const isMade = patch.hunks.length === 0 ? found.bytes.length === 0 : finding.freshness === 'applied';
    return isMade ? APPLIED : stale('the diff creates it, but it exists with other content');
  }
  if (patch.action !== 'delete') return finding;
  const leavesNothing = finding.freshness === 'fresh' && finding.writes[0]?.bytes?.length === 0;
  if (!leavesNothing) return stale('it no longer holds exactly the lines that the diff deletes');
  return { freshness: 'fresh', writes: [{ path: file.path, bytes: undefined }] };
}

function inspectRename(file: EvidenceFile, patch: Patch, target: WorkFile): Finding {
  const name = patch.oldName ?? '';
  const newName = patch.newName ?? '';
  // Git's names are relative to a root, which is what the record's path has in front of the new name.
  const root = file.path.endsWith(`/${newName}`) ? file.path.slice(0, -newName.length) : '';
  const from = isAbsolute(name) ? name : root + name;
  if (!isAbsolute(from) || realPathOf(from) === realPathOf(file.path)) return stale('its diff names no file to rename');
  const source = readWorkFile(from);
  if (source.kind === 'unusable') return stale(`${from}: ${source.reason}`);
  if (source.kind === 'missing') {
    if (target.kind !== 'file') return stale(`${from} is missing`);
    const isMade = patch.hunks.length === 0 || inspectContent(file, patch, target).freshness === 'applied';
    return isMade ? { freshness: 'applied', renamedFrom: from } : stale(`${from} is missing`);
  }
  const finding = inspectContent(file, patch, source);
  if (finding.freshness === 'stale') return finding;
  const [write = { path: file.path, bytes: source.bytes, mode: source.mode }] =
    finding.freshness === 'fresh' ? finding.writes : [];
  const removal = { path: from, bytes: undefined };
  if (target.kind !== 'file') return { freshness: 'fresh', writes: [write, removal] };
  // A killed run wrote the new name and did not get to remove the old.
  const halfDone = write.bytes !== undefined && target.bytes.equals(write.bytes);
  return halfDone ? { freshness: 'fresh', writes: [removal] } : stale(`it exists, so ${from} cannot be renamed to it`);
}

function inspectContent(file: EvidenceFile, patch: Patch, found: Present | undefined): Finding {
  const bytes = found?.bytes ?? Buffer.alloc(0);
  const { executable } = patch;
  const fresh = (content: Uint8Array): Finding => ({
    freshness: 'fresh',
    writes: [{ path: file.path, bytes: content, mode: found?.mode, executable }],
  });
  const modeIsDue = executable !== undefined && executable !== ((found?.mode ?? 0) & 0o100) > 0;
  const contentIsDone = modeIsDue && patch.action !== 'create' ? fresh(bytes) : APPLIED;
  if (patch.hunks.length === 0) return found && patch.action !== 'delete' ? contentIsDone : fresh(bytes);

  const decoded = exactText(bytes);
  if (decoded === undefined) return stale('it is not UTF-8 text');
  const text = new FileText(decoded);
  const located = locate(text, patch.hunks);
  const hash = file.before === undefined && file.after === undefined ? undefined : sha256(bytes);
  const freshness = found ? contentFreshness(file, hash, text, located) : 'fresh';
  if (freshness === 'applied') return contentIsDone;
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
function contentFreshness(file: EvidenceFile, hash: string | undefined, text: FileText, located: Located[]): Freshness {
  if (hash === undefined) return freshnessOf(text, located);
  if (hash === file.before) return located.every(isPlaced) ? 'fresh' : 'stale';
  if (hash === file.after && locateApplied(text, located).every(isPlaced)) return 'applied';
  const freshness = freshnessOf(text, located);
  return freshness === 'fresh' && mayAddTwice(text, located) ? 'stale' : freshness;
}

/** How a need's files stand on this host. A half-finished apply is `fresh`: there is still work to do. */
export function evidenceStateOf(files: EvidenceFile[]): 'none' | 'fresh' | 'applied' | 'stale' {
  if (files.length === 0) return 'none';
  const found = Array.from(inspect(files), ({ freshness }) => freshness);
  if (found.includes('stale')) return 'stale';
  return found.includes('fresh') ? 'fresh' : 'applied';
}
