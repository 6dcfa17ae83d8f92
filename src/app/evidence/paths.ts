import { dirname, resolve } from 'node:path';
import { ALREADY_APPLIED } from '../../domain/evidence/check';
import { exactText } from '../../domain/evidence/file-text';
import { PREFIX } from '../../domain/evidence/parse';
import { type Flaw, type Patch, startsFromNothing } from '../../domain/evidence/patch';
import { realPathOf } from '../../system/files/work-files';
import { blobIdOf } from '../../system/programs/git';
import { FileDraft } from './draft';
import type { Reach } from './reach';

const SPARE_COPY = /(\.(orig|bak|old|new|tmp)|~)$/;

/** Finds the file that a name in the input means. */
export class Paths {
  constructor(
    readonly cwd: string,
    readonly root: string,
    readonly reach: Reach,
    private readonly isKnown: (path: string) => boolean,
  ) {}

  /** The same search, from one folder alone. */
  under(base: string): Paths {
    return new Paths(base, base, this.reach, this.isKnown);
  }

  /** A path typed by the asker: in the working directory, else at the root. */
  given(name: string): string {
    const candidates = this.candidates([name], false);
    return candidates.find((path) => this.exists(path)) ?? this.newHome(candidates);
  }

  /** The file that a patch's headers name; undefined where it has none. */
  named(patch: Patch): string | undefined {
    const { oldName, newName, prefixed, fromGit = false } = patch;
    const names = (patch.action === 'create' ? [newName] : [oldName, newName]).filter((name) => !!name) as string[];
    if (names.length === 0) return undefined;
    const stripped = prefixed === false ? [] : names.map((name) => name.replace(PREFIX, ''));
    if (patch.action === 'create') {
      const candidates = this.candidates(stripped.length > 0 ? stripped : names, fromGit);
      return fromGit ? candidates[0] : this.newHome(candidates);
    }
    // `git diff --no-index` drops the leading slash of an absolute path.
    const rooted = fromGit && stripped[0] !== stripped[1] ? stripped.map((name) => `/${name}`) : [];
    const candidates = this.candidates([...stripped, ...names, ...rooted], fromGit);
    // `diff -u` names two files, of which one is usually a spare copy, often outside the project.
    const rank = (path: string): number =>
      Number(SPARE_COPY.test(path)) * 2 + Number(!path.startsWith(`${this.root}/`));
    const [best] = candidates.filter((path) => this.exists(path)).sort((a, b) => rank(a) - rank(b));
    return best ?? candidates[0];
  }

  /** Both ends of a rename or a copy, from the same base. */
  moved({ oldName = '', newName = '' }: Patch): { from: string; to: string } {
    const base = [this.root, this.cwd].find((folder) => this.exists(resolve(folder, oldName))) ?? this.root;
    return { from: resolve(base, oldName), to: resolve(base, newName) };
  }

  private candidates(names: string[], rootFirst: boolean): string[] {
    const bases = rootFirst ? [this.root, this.cwd] : [this.cwd, this.root];
    return names.flatMap((name) => bases.map((base) => resolve(base, name)));
  }

  private newHome(candidates: string[]): string {
    return candidates.find((path) => this.reach.has(dirname(path))) ?? candidates[0] ?? this.cwd;
  }

  private exists(path: string): boolean {
    return this.isKnown(path) || this.reach.has(path);
  }
}

/** One way to read a patch's names: from the repository's root, or from the working directory. */
interface Reading {
  base: string;
  path: string;
}

/**
 * The `Paths` that place each patch of one diff, or why none can. A diff does not say where its names start:
 * git's start at the root, but with `diff.relative` at the working directory. A patch that fits in both places
 * follows the other patches of its diff, where they agree.
 */
export function placePatches(patches: Patch[], paths: Paths): (patch: Patch) => Paths | Flaw {
  const { cwd, root, reach } = paths;
  if (cwd === root) return () => paths;
  // Only the first patch of a file can be compared with the disk: a later one starts from its result.
  const fitsByFile = new Map<string, Reading[]>();
  const fitsOf = (patch: Patch): Reading[] => {
    const isMove = patch.action === 'rename' || patch.action === 'copy';
    const readings = [cwd, root].map((base) => {
      const under = paths.under(base);
      return { base, path: isMove ? under.moved(patch).from : (under.named(patch) ?? '') };
    });
    const key = readings.map(({ path }) => path).join('\0');
    const fits = fitsByFile.get(key) ?? fitting(patch, readings, reach);
    fitsByFile.set(key, fits);
    return fits;
  };
  const certain = patches.map(fitsOf).filter((fits) => fits.length === 1);
  const [agreed, rival] = new Set(certain.map((fits) => fits[0]?.base));
  return (patch) => {
    const fits = fitsOf(patch);
    if (fits.length !== 1 && agreed && !rival) return paths.under(agreed);
    // A new file fits anywhere, so its name must tell: its first folder exists under one base alone.
    const homes = fits.some(({ path }) => reach.has(path)) ? [] : fits.filter((fit) => reach.has(firstFolderOf(fit)));
    const [first, second] = homes.length > 0 ? homes : fits;
    if (!first) return paths;
    if (!second) return paths.under(first.base);
    return {
      message: `the diff ${patch.action === 'create' ? 'could make' : 'fits'} both ${first.path} and ${second.path}, and nothing in it says which is meant`,
      mend: `Run \`needs add\` in ${second.base}, with a diff whose paths start there (\`git diff --no-relative\`), or give the file's absolute path.`,
    };
  };
}

/** The readings under which the patch fits, or is applied already. None where both name the same file. */
function fitting(patch: Patch, readings: Reading[], reach: Reach): Reading[] {
  if (new Set(readings.map(({ path }) => (reach.whyNot(path) ? path : realPathOf(path)))).size < 2) return [];
  if (/^\.\.?\//.test(patch.newName ?? patch.oldName ?? '')) return readings.slice(0, 1);
  const present = readings.filter(({ path }) => reach.has(path));
  const isNew = patch.action === 'create' || (present.length === 0 && startsFromNothing(patch));
  if (isNew) return readings;
  if (present.length < 2) return present;
  const { blobs } = patch;
  const byHash = present.filter(({ path }) => {
    const found = blobs && reach.read(path);
    const text = found?.kind === 'file' ? exactText(found.bytes) : undefined;
    const id = text === undefined ? '' : blobIdOf(text);
    return blobs && (id.startsWith(blobs.before) || id.startsWith(blobs.after));
  });
  if (byHash.length > 0) return byHash;
  return present.filter(({ path }) => {
    const draft = new FileDraft(path, reach);
    return !draft.obstacleTo(path) && draft.patch(patch).every(({ mend }) => mend === ALREADY_APPLIED.mend);
  });
}

function firstFolderOf({ base, path }: Reading): string {
  const below = dirname(path).slice(base.length + 1);
  return `${base}/${below.split('/')[0]}`;
}
