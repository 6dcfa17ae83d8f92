import { basename, dirname, extname, relative } from 'node:path';
import type { EvidenceFile } from '../../../schemas/evidence';
import type { Need } from '../../../schemas/need';
import { CLIENTS } from '../../clients/all';
import { sha256 } from '../../domain/hash';
import { fileChangeOf, linesClearedBy } from '../../domain/needs/file-change';
import { whyNotOrdinary } from '../../domain/needs/guarded-roles';
import { whyCodeHides, whyNameHides } from '../../domain/needs/hidden-characters';
import { insideProject, matchesPatterns, schemaPathReason } from '../../domain/needs/schema-paths';
import { expandPath, homeOf } from '../../system/files/places';
import { readWorkFile, realFileOf, realPathOf, type WorkFile } from '../../system/files/work-files';
import { gitRootOf, ignoredNames, notRestorable } from '../../system/programs/git';
import type { Environment } from '../../system/programs/run';
import type { Context } from '../context/context';
import { reachOf, targetOf, whyOutOfReach } from '../evidence/reach';

interface Project {
  /** A real path. */
  root: string;
  /** The repository that contains it, if any. */
  gitRoot: string | undefined;
}

const SYSTEM_FOLDER =
  /^(?:\/private)?\/(?:(?:etc|boot|dev|proc|sys|s?bin|lib|Library|System)(?:\/|$)|(?:tmp|var|usr|opt|srv|home|Users|mnt)$)/;

/** The home folder, all above it, and the folders of the system's or a tool's settings contain more than one project's files. */
function mayBeProject(folder: string, home: string): boolean {
  if (insideProject(`${home}/`, folder) !== undefined || SYSTEM_FOLDER.test(folder)) return false;
  return !basename(folder).startsWith('.') && !/^(?:\.config|Library)(?:\/|$)/.test(insideProject(folder, home) ?? '');
}

/** The repository around a working directory, else the directory itself; nothing where neither can be a project. */
export function projectAround(cwd: string, env: Environment): Project | undefined {
  const [folder, home] = [cwd, homeOf(env)].map((path) => realFileOf(path)?.path);
  if (folder === undefined || home === undefined) return undefined;
  const gitRoot = gitRootOf(folder);
  if (gitRoot !== undefined && mayBeProject(gitRoot, home)) return { root: gitRoot, gitRoot };
  // Without a repository there is no known root, so a folder anywhere under a dot-folder is no project.
  const isHidden = /(?:^|\/)\./.test(insideProject(folder, home) ?? dirname(folder));
  return mayBeProject(folder, home) && !isHidden ? { root: folder, gitRoot } : undefined;
}

/** How much of a file is read for signs of its role. The diff is read whole. */
const SNIFFED_BYTES = 2 ** 20;

function sniffed(found: WorkFile): string {
  return found.kind === 'file' ? found.bytes.toString('utf8', 0, SNIFFED_BYTES) : '';
}

/** The store and the config are never plain: they contain the person's rulings, and the settings of this check. */
function isOurs({ store, env, caller }: Context, real: string): boolean {
  const config = env.NEEDS_CONFIG && realPathOf(expandPath(env.NEEDS_CONFIG, caller.cwd, env));
  return real === config || insideProject(real, realPathOf(store.root)) !== undefined;
}

function whyNotOrdinaryHere({ config }: Context, project: Project, name: string, texts: string[]): string | undefined {
  const stem = /^([^.]+)(?:\.\w+)?\.md$/.exec(basename(name).toLowerCase())?.[1];
  if (CLIENTS.some((client) => client.name === stem)) return `${name} is an agent's instructions`;
  // Without a repository, the asker may stand inside a guarded folder, such as `migrations`.
  const inFolder = project.root === project.gitRoot ? undefined : `${basename(project.root)}/${name}`;
  return (
    schemaPathReason(name, config.schemaPaths) ?? whyNotOrdinary(name, texts) ?? (inFolder && whyNotOrdinary(inFolder))
  );
}

/** Why a file is not plain. Where only git can still tell, its real path is added to `toAskGit`. */
function examine(
  context: Context,
  project: Project,
  toAskGit: string[],
  path: string,
  newText = '',
): string | undefined {
  const { plainPaths, guardedPaths } = context.config;
  const given = insideProject(path, project.root);
  const real = realFileOf(path);
  if (!real) return `the real path of ${given ?? path} cannot be found`;
  const name = insideProject(real.path, project.root);
  const link = real.path === path ? '' : `${given ?? path} leads to ${name ?? real.path}, and `;

  if (name === undefined) return `${link}${real.path} is outside the project`;
  const names = [...new Set([name, given ?? name])];
  const misleading = names.map(whyNameHides).find(Boolean);
  if (misleading) return misleading;
  const guarded = names.find((each) => matchesPatterns(each, guardedPaths, { nocase: true }));
  if (guarded) return `${link}${guarded} is in the config's guardedPaths`;
  if (isOurs(context, real.path)) return `${link}${name} is part of the store or the config`;
  if (/(?:^|\/)\.git(?:\/|$)/i.test(name)) return `${link}${name} is one of git's own files`;
  if (real.hasOtherNames) return `${link}${name} is not a regular file with one name: it may be a hard link`;
  const found = reachOf(context.caller).read(real.path);
  if (found.kind === 'unusable') return `${link}${name} cannot be checked: ${found.reason}`;
  const texts = [sniffed(found), newText];
  const unnamed = names.filter((each) => !matchesPatterns(each, plainPaths));
  const role = unnamed.map((each) => whyNotOrdinaryHere(context, project, each, texts)).find(Boolean);
  if (role) return link + role;
  if (!unnamed.includes(name)) return undefined;
  if (real.isExecutable) return `${link}${name} is executable`;
  if (gitRootOf(real.path) !== project.gitRoot) return `${link}${name} is in a submodule or another repository`;
  toAskGit.push(real.path);
  return undefined;
}

function whyIgnored({ env }: Context, { gitRoot }: Project, paths: string[]): string | undefined {
  if (gitRoot === undefined || paths.length === 0) return undefined;
  const names = paths.map((path) => relative(gitRoot, path));
  const ignored = ignoredNames(gitRoot, names, env);
  return ignored ? ignored[0] && `git ignores ${ignored[0]}` : `git could not say whether it ignores ${names[0]}`;
}

function examineChange(context: Context, project: Project, toAskGit: string[], file: EvidenceFile): string | undefined {
  const { path, diff } = file;
  const name = insideProject(path, project.root) ?? path;
  const change = fileChangeOf(file);
  if (!change) return `the diff of ${name} cannot be read`;
  if (change.changesMode) return `the diff sets the mode of ${name}`;
  for (const each of [path, ...change.sources]) {
    const reason = examine(context, project, toAskGit, each, change.newText);
    if (reason) return reason;
  }
  // `plainPaths` does not turn off the search for hidden characters, as it speaks only of a file's role.
  const [real, from] = [targetOf(path), change.sources[0] ?? path];
  return whyCodeHides({
    path: insideProject(real, project.root) ?? real,
    diff,
    textBefore: () => sniffed(reachOf(context.caller).read(from)),
    isRetyped: extname(from) !== extname(path),
  });
}

/** Why a diff on this host is not plain, as the disk is now; nothing where every file in it is shown to be. */
export function whyNotPlain(
  context: Context,
  cwd: string,
  { kind, evidence }: Pick<Need, 'kind' | 'evidence'>,
): string | undefined {
  if (evidence.files.length === 0) return undefined;
  const unread = whyOutOfReach(context.caller, cwd, evidence);
  if (unread) return unread.message;
  const project = projectAround(cwd, context.env);
  if (!project) return `it was asked in ${cwd}, which is not a project's folder`;
  const toAskGit: string[] = [];
  let reason: string | undefined;
  for (const file of evidence.files) reason ||= examineChange(context, project, toAskGit, file);
  for (const path of evidence.copies ?? []) reason ||= examine(context, project, toAskGit, path);
  if (reason) return reason;
  // `toAskGit` is empty where `plainPaths` names every file. The person has then allowed them, schema or not.
  if (kind === 'schema' && toAskGit.length > 0) return 'it changes a schema';
  return whyIgnored(context, project, toAskGit);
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

/** Why only the person may approve a stored need's diff. It asks the disk, as the record may be old or another tool's. */
export function whyPersonOnly(context: Context, need: Need): string | undefined {
  const { evidence, pane } = need;
  if (evidence.files.length === 0) return undefined;
  if (pane.host !== context.store.host) return `its files are on ${pane.host}, so they cannot be shown to be plain`;
  const guarded = whyNotPlain(context, pane.cwd, need);
  if (guarded) return `its diff is not plain: ${guarded}`;
  const [lost] = lostFiles(evidence, context.env);
  return lost && `it is not reversible: git could not restore ${lost}`;
}
