import { dirname, resolve } from 'node:path';
import { PREFIX } from '../../domain/evidence/names';
import type { Patch } from '../../domain/evidence/patch';
import type { Reach } from './reach';

const SPARE_COPY = /(\.(orig|bak|old|new|tmp)|~)$/;

/** Finds the file that a name in the input means. */
export class Paths {
  constructor(
    private readonly cwd: string,
    private readonly root: string,
    readonly reach: Reach,
    private readonly isKnown: (path: string) => boolean,
  ) {}

  /** The folders that a relative name may start from. */
  get bases(): string[] {
    return this.cwd === this.root ? [this.cwd] : [this.cwd, this.root];
  }

  /** The same search, from one of them alone. */
  under(base: string): Paths {
    return new Paths(base, base, this.reach, this.isKnown);
  }

  /** The file that a patch starts from, or makes. */
  subjectOf(patch: Patch): string | undefined {
    return patch.action === 'rename' || patch.action === 'copy' ? this.moved(patch).from : this.named(patch);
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
