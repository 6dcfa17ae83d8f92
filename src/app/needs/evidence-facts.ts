import { resolve } from 'node:path';
import type { EvidenceFile, FileInput } from '../../../schemas/evidence';
import type { Ask, Need } from '../../../schemas/need';
import { parseDiff } from '../../domain/evidence/parse';
import { fileChangeOf, linesClearedBy } from '../../domain/needs/file-change';
import { realPathOf } from '../../system/work-files';
import type { Gathered } from '../evidence/gather';
import { targetOf } from '../evidence/links';
import { Paths } from '../evidence/paths';
import type { Reach } from '../evidence/reach';

type Evidence = Need['evidence'];

function renamedFrom(file: EvidenceFile): string[] {
  return file.diff.includes('\nrename from ') ? (fileChangeOf(file)?.sources ?? []) : [];
}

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

/** What the asker's input says and the stored diffs no longer show. */
function inputFacts(
  input: { diff: string | undefined; files: FileInput[] },
  files: EvidenceFile[],
  paths: Paths,
): Pick<Evidence, 'overwrites' | 'copies'> {
  if (files.length === 0) return {};
  const whole = new Set(
    input.files.flatMap(({ path, content }) => (path && content !== undefined ? realPathOf(paths.given(path)) : [])),
  );
  const overwrites = files.filter(({ path, before }) => before && whole.has(realPathOf(path))).map(({ path }) => path);
  const copies = [input.diff, ...input.files.map(({ diff }) => diff)]
    .flatMap((diff) => (diff?.includes('copy from ') ? parseDiff(diff).patches : []))
    .flatMap((patch) => (patch.action === 'copy' ? paths.moved(patch).from : []));
  // An empty list says that a hunk which looks like an overwrite is none.
  const isWorthSaying = overwrites.length > 0 || files.some(replacesAllShown);
  return { ...(isWorthSaying && { overwrites }), ...(copies.length > 0 && { copies: [...new Set(copies)] }) };
}

/** A new need's evidence, with what a later test or another host could not find out. */
export function withFacts(
  ask: Ask,
  diff: string | undefined,
  { files, projectRoot }: Gathered,
  cwd: string,
  reach: Reach,
): Evidence {
  const paths = new Paths(resolve(cwd), projectRoot, reach, () => false);
  const facts = inputFacts({ diff, files: ask.evidence?.files ?? [] }, files, paths);
  return withLinks({ files, note: ask.evidence?.note ?? '', ...facts });
}
