import { basename, extname, relative } from 'node:path';
import type { EvidenceFile } from '../../../schemas/evidence';
import type { Need } from '../../../schemas/need';
import { CLIENTS } from '../../clients/all';
import { type FileChange, fileChangeOf } from '../../domain/needs/file-change';
import { whyCodeHides, whyNameHides } from '../../domain/needs/hidden-characters';
import { whyNotOrdinary } from '../../domain/needs/plain-paths';
import { insideProject, matchesPatterns, schemaPathReason } from '../../domain/needs/schema-paths';
import { gitRootOf, ignoredNames } from '../../system/git';
import { expandPath } from '../../system/places';
import { realFileOf } from '../../system/real-file';
import { realPathOf, type WorkFile } from '../../system/work-files';
import type { Context } from '../context/context';
import { targetOf } from '../evidence/links';
import { reachOf, whyOutOfReach } from '../evidence/reach';
import { type Project, projectAround } from './project';

/** How much of a file is read for signs of its role. The diff is read whole. */
const SNIFFED_BYTES = 2 ** 20;

/** The reason why a file is not plain, or else the real path that git must still be asked about. */
type Finding = { reason: string } | { toAskGit?: string };

function sniffed(found: WorkFile): string {
  return found.kind === 'file' ? found.bytes.toString('utf8', 0, SNIFFED_BYTES) : '';
}

/** Our own records and settings hold the person's rulings and this very rule. */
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

/** `plainPaths` does not reach this: it speaks of a file's role, and not of what the person can see in its diff. */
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
  // Where `plainPaths` names every file, the person has already weighed that it may be a schema.
  if (kind === 'schema' && toAskGit.length > 0) return 'it changes a schema';
  return whyIgnored(context, project, toAskGit);
}
