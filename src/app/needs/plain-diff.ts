import { basename, dirname, extname, relative } from 'node:path';
import type { EvidenceFile } from '../../../schemas/evidence';
import type { Need } from '../../../schemas/need';
import { CLIENTS } from '../../clients/all';
import { type FileChange, fileChangeOf } from '../../domain/needs/file-change';
import { whyNotOrdinary } from '../../domain/needs/guarded-roles';
import { whyCodeHides, whyNameHides } from '../../domain/needs/hidden-characters';
import { insideProject, matchesPatterns, schemaPathReason } from '../../domain/needs/schema-paths';
import { expandPath, homeOf } from '../../system/files/places';
import { realFileOf, realPathOf, type WorkFile } from '../../system/files/work-files';
import { gitRootOf, ignoredNames } from '../../system/programs/git';
import type { Environment } from '../../system/programs/run';
import type { Context } from '../context/context';
import { reachOf, targetOf, whyOutOfReach } from '../evidence/reach';

export interface Project {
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

/** The reason why a file is not plain, or else the real path that git must still be asked about. */
type Finding = { reason: string } | { toAskGit?: string };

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

function examine(context: Context, project: Project, path: string, newText: string): Finding {
  const { plainPaths, guardedPaths } = context.config;
  const given = insideProject(path, project.root);
  const real = realFileOf(path);
  if (!real) return { reason: `the real path of ${given ?? path} cannot be found` };
  const name = insideProject(real.path, project.root);
  const link = real.path === path ? '' : `${given ?? path} leads to ${name ?? real.path}, and `;
  const because = (reason: string): Finding => ({ reason: link + reason });
  if (name === undefined) return because(`${real.path} is outside the project`);
  const names = [...new Set([name, given ?? name])];
  const misleading = names.map(whyNameHides).find(Boolean);
  if (misleading) return { reason: misleading };
  const guarded = names.find((each) => matchesPatterns(each, guardedPaths, { nocase: true }));
  if (guarded) return because(`${guarded} is in the config's guardedPaths`);
  if (isOurs(context, real.path)) return because(`${name} is part of the store or the config`);
  if (/(?:^|\/)\.git(?:\/|$)/i.test(name)) return because(`${name} is one of git's own files`);
  if (real.hasOtherNames) return because(`${name} is not a regular file with one name: it may be a hard link`);
  const found = reachOf(context.caller).read(real.path);
  if (found.kind === 'unusable') return because(`${name} cannot be checked: ${found.reason}`);
  const texts = [sniffed(found), newText];
  const unnamed = names.filter((each) => !matchesPatterns(each, plainPaths));
  const role = unnamed.map((each) => whyNotOrdinaryHere(context, project, each, texts)).find(Boolean);
  if (role) return because(role);
  if (!unnamed.includes(name)) return {};
  if (real.isExecutable) return because(`${name} is executable`);
  if (gitRootOf(real.path) !== project.gitRoot) return because(`${name} is in a submodule or another repository`);
  return { toAskGit: real.path };
}

/** Looks for hidden characters. `plainPaths` does not turn this off, as it speaks only of a file's role. */
function examineLines(
  { caller }: Context,
  { root }: Project,
  { path, diff }: EvidenceFile,
  { sources: [from = path] }: FileChange,
): Finding {
  const real = targetOf(path);
  const reason = whyCodeHides({
    path: insideProject(real, root) ?? real,
    diff,
    textBefore: () => sniffed(reachOf(caller).read(from)),
    isRetyped: extname(from) !== extname(path),
  });
  return reason ? { reason } : {};
}

function whyIgnored({ env }: Context, { gitRoot }: Project, paths: string[]): string | undefined {
  if (gitRoot === undefined || paths.length === 0) return undefined;
  const names = paths.map((path) => relative(gitRoot, path));
  const ignored = ignoredNames(gitRoot, names, env);
  return ignored ? ignored[0] && `git ignores ${ignored[0]}` : `git could not say whether it ignores ${names[0]}`;
}

function* findingsOf(context: Context, project: Project, files: EvidenceFile[], copied: string[]): Generator<Finding> {
  for (const file of files) {
    const name = insideProject(file.path, project.root) ?? file.path;
    const change = fileChangeOf(file);
    if (!change) yield { reason: `the diff of ${name} cannot be read` };
    else if (change.changesMode) yield { reason: `the diff sets the mode of ${name}` };
    else {
      for (const path of [file.path, ...change.sources]) yield examine(context, project, path, change.newText);
      yield examineLines(context, project, file, change);
    }
  }
  for (const path of copied) yield examine(context, project, path, '');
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
  for (const finding of findingsOf(context, project, evidence.files, evidence.copies ?? [])) {
    if ('reason' in finding) return finding.reason;
    if (finding.toAskGit) toAskGit.push(finding.toAskGit);
  }
  // `toAskGit` is empty where `plainPaths` names every file. The person has then allowed them, schema or not.
  if (kind === 'schema' && toAskGit.length > 0) return 'it changes a schema';
  return whyIgnored(context, project, toAskGit);
}
