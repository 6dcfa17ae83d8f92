import { basename, dirname } from 'node:path';
import { insideProject } from '../../domain/needs/schema-paths';
import { gitRootOf } from '../../system/git';
import { homeOf } from '../../system/places';
import type { Environment } from '../../system/programs';
import { realFileOf } from '../../system/real-file';

export interface Project {
  /** A real path. */
  root: string;
  /** The repository that holds it, if any. */
  gitRoot: string | undefined;
}

const SYSTEM_FOLDER =
  /^(?:\/private)?\/(?:(?:etc|boot|dev|proc|sys|s?bin|lib|Library|System)(?:\/|$)|(?:tmp|var|usr|opt|srv|home|Users|mnt)$)/;

/** The home folder, all above it, and the folders of the system's or a tool's settings hold more than one project's files. */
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
  // Nothing marks where such a project starts, so it may be a part of some tool's dot-folder.
  const isHidden = /(?:^|\/)\./.test(insideProject(folder, home) ?? dirname(folder));
  return mayBeProject(folder, home) && !isHidden ? { root: folder, gitRoot } : undefined;
}
