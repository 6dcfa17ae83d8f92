import { resolve } from 'node:path';
import type { EvidenceFile } from '../../../schemas/evidence';
import type { Ask, Need } from '../../../schemas/need';
import { parseDiff } from '../../domain/evidence/parse';
import { sha256 } from '../../domain/hash';
import { fileChangeOf, linesClearedBy } from '../../domain/needs/file-change';
import { renamedFrom } from '../../domain/rulings/state';
import { readWorkFile, realPathOf } from '../../system/files/work-files';
import { notRestorable } from '../../system/programs/git';
import type { Environment } from '../../system/programs/run';
import type { Gathered } from '../evidence/gather';
import { Paths } from '../evidence/paths';
import { type Reach, targetOf } from '../evidence/reach';

type Evidence = Need['evidence'];

/** The evidence with the target of each link as it is on this host now. */
export function withLinks({ links: _recorded, ...evidence }: Evidence): Evidence {
  const links = evidence.files
    .flatMap((file) => [file.path, ...renamedFrom(file)])
    .map((path) => ({ path, target: targetOf(path) }))
    .filter(({ path, target }) => path !== target);
  return links.length > 0 ? { ...evidence, links } : evidence;
}

function replacesAllShown(file: EvidenceFile): boolean {
  const change = fileChangeOf(file);
  return change !== undefined && linesClearedBy(change) > 1;
}

/** A new need's evidence, with what the asker's input says and the stored diffs no longer show. */
export function withFacts(
  ask: Ask,
  diff: string | undefined,
  { files, projectRoot }: Gathered,
  cwd: string,
  reach: Reach,
): Evidence {
  const [note, given] = [ask.evidence?.note ?? '', ask.evidence?.files ?? []];
  if (files.length === 0) return { files, note };
  const paths = new Paths(resolve(cwd), projectRoot, reach, () => false);
  const whole = new Set(
    given.flatMap(({ path, content }) => (path && content !== undefined ? realPathOf(paths.given(path)) : [])),
  );
  const overwrites = files.filter(({ path, before }) => before && whole.has(realPathOf(path))).map(({ path }) => path);
  const copies = [diff, ...given.map((file) => file.diff)]
    .flatMap((text) => (text?.includes('copy from ') ? parseDiff(text).patches : []))
    .flatMap((patch) => (patch.action === 'copy' ? paths.moved(patch).from : []));
  // An empty list is stored where a hunk looks like an overwrite, to say that it is none.
  const isWorthSaying = overwrites.length > 0 || files.some(replacesAllShown);
  const facts = { ...(isWorthSaying && { overwrites }), ...(copies.length > 0 && { copies: [...new Set(copies)] }) };
  return withLinks({ files, note, ...facts });
}

function hasMoreLinesThan(text: string, most: number): boolean {
  const line = /\S[^\n]*/g;
  for (let count = 0; count <= most; count++) if (!line.test(text)) return false;
  return true;
}

/** The paths whose present text the diff does away with, by deleting, emptying or overwriting the file. */
function wipedBy(file: EvidenceFile, overwrites: string[] | undefined): string[] {
  const change = fileChangeOf(file);
  if (!change) return [];
  const cleared = linesClearedBy(change);
  // Where the record does not say how its diff was given, a hunk that removes all of several lines is an overwrite.
  const mayWipeAll = change.newText.trim() === '' ? cleared > 0 : overwrites === undefined && cleared > 1;
  const isWhole = change.deletes || overwrites?.includes(file.path);
  if (!isWhole && !mayWipeAll) return [];
  return [file.path, ...change.sources].filter((path) => {
    const found = readWorkFile(path);
    if (found.kind !== 'file') return found.kind === 'unusable';
    if (found.bytes.length === 0 || sha256(found.bytes) === file.after) return false;
    return isWhole || !hasMoreLinesThan(found.bytes.toString(), cleared);
  });
}

/** The files whose text would be gone for good, as the disk and git stand now. */
export function lostFiles({ files, overwrites }: Need['evidence'], env: Environment): string[] {
  return notRestorable(files.flatMap((file) => wipedBy(file, overwrites)).map(realPathOf), env);
}
