import { copyFileSync, existsSync, lstatSync, mkdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from '../../../schemas/limits';
import { orNothing } from '../../domain/errors';
import { by } from '../../domain/order';
import { uniqueWord } from '../files/atomic-write';
import { commonFolder, git, gitFolder } from './git';
import { type Environment, whyFailed } from './run';

// Snapshots of a checkout, as trees in a repository of our own that borrows the project's objects. The project's
// repository is never written to. Nor does its config apply, as an agent may have named a filter there.

/** A folder of packages that nobody has ignored would take minutes. */
const MOST_CHANGED_FILES = 2000;
/** A hook waits while they are copied. */
const MOST_COPIED_BYTES = 8 * 1024 * 1024;

export interface Snapshot {
  root: string;
  /** Empty before the first commit. */
  head: string;
  tree: string;
  /** The changed files that are too large to copy, each with its size and time. */
  large: Record<string, string>;
}

export interface ChangedFile {
  path: string;
  added: number;
  removed: number;
}

function outputOf(result: ReturnType<typeof git>): string {
  if (result.status === 0) return result.stdout;
  throw new Error(`git failed: ${whyFailed(result)}`);
}

export class Snapshots {
  constructor(
    private readonly env: Environment,
    /** Our own repository. */
    private readonly folder: string,
    private readonly root: string,
  ) {}

  take(): Snapshot {
    const { env, folder, root } = this;
    const head = git(root, ['rev-parse', '--verify', '--quiet', 'HEAD'], env).stdout?.trim() ?? '';
    const index = join(folder, `index-${uniqueWord()}`);
    try {
      this.prepare(head, index);
      const ignores = git(root, ['config', '--path', 'core.excludesFile'], env).stdout?.trim();
      const config = ignores ? ['-c', `core.excludesFile=${ignores}`] : [];
      const listed = this.run([...config, 'ls-files', '-z', '--modified', '--others', '--exclude-standard'], index);
      // A name that ends in a slash is another repository.
      const changed = [...new Set(listed.split('\0'))].filter((name) => name !== '' && !name.endsWith('/'));
      if (changed.length > MOST_CHANGED_FILES)
        throw new Error(`over ${MOST_CHANGED_FILES} files are new or changed, and not committed`);
      const large: Snapshot['large'] = {};
      const present = changed.flatMap((name) => orNothing(() => ({ ...lstatSync(join(root, name)), name })) ?? []);
      let room = MOST_COPIED_BYTES;
      for (const { name, size, mtimeMs } of present.sort(by(({ size }) => size))) {
        room -= size;
        if (size > LIMITS.diffBytes || room < 0) large[name] = `${size} ${mtimeMs}`;
      }
      const names = changed.flatMap((name) => (Object.hasOwn(large, name) ? [] : `${name}\0`)).join('');
      if (names) this.run(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], index, names);
      return { root, head, tree: this.run(['write-tree', '--missing-ok'], index).trim(), large };
    } finally {
      rmSync(index, { force: true });
    }
  }

  /** Newest first, each as its short id and its subject. */
  commitsBetween(from: Snapshot, to: Snapshot): string[] {
    if (from.head === to.head || to.head === '') return [];
    const range = [to.head, ...(from.head ? ['--not', from.head] : [])];
    const args = ['rev-list', '--oneline', `--max-count=${LIMITS.files}`, ...range, '--'];
    return outputOf(git(this.root, args, this.env))
      .split('\n')
      .filter(Boolean);
  }

  filesBetween(from: Snapshot, to: Snapshot): ChangedFile[] {
    const rows = from.tree === to.tree ? [] : this.diff(from, to, ['--numstat', '-z']).split('\0');
    return rows.flatMap((row) => {
      const [, added, removed, path] = /^(\S+)\t(\S+)\t(.*)$/s.exec(row) ?? [];
      return path ? { path, added: Number(added) || 0, removed: Number(removed) || 0 } : [];
    });
  }

  /** The diff of each of these files, in the order in which `filesBetween` gave them. */
  diffsBetween(from: Snapshot, to: Snapshot, paths: string[]): string[] {
    const parts = paths.length > 0 ? this.diff(from, to, ['--patch'], paths).split(/^(?=diff --git )/m) : [];
    const byHeading = new Map<string, string>();
    // A file that has become a link has two parts with one heading.
    for (const part of parts) {
      const heading = part.slice(0, part.indexOf('\n') + 1);
      byHeading.set(heading, (byHeading.get(heading) ?? '') + part.slice(heading.length));
    }
    return [...byHeading.values()];
  }

  private diff(from: Snapshot, to: Snapshot, flags: string[], paths: string[] = []): string {
    return this.run(['diff-tree', '-r', '--no-renames', ...flags, from.tree, to.tree, '--', ...paths]);
  }

  private run(args: string[], index = join(this.folder, 'index'), input = ''): string {
    const own = { GIT_DIR: this.folder, GIT_WORK_TREE: this.root, GIT_INDEX_FILE: index, GIT_LITERAL_PATHSPECS: '1' };
    return outputOf(git(this.root, ['-c', 'core.hooksPath=/dev/null', ...args], this.env, input, own));
  }

  /** With a copy of the project's index, git reads only the files that have changed. */
  private prepare(head: string, index: string): void {
    const { folder, root } = this;
    const [common, theirs] = [commonFolder(root), join(gitFolder(root), 'index')];
    for (const name of ['objects/info', 'refs', 'info'])
      mkdirSync(join(folder, name), { recursive: true, mode: 0o700 });
    const sha256 = '[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n';
    writeFileSync(join(folder, 'config'), head.length === 64 ? sha256 : '');
    writeFileSync(join(folder, 'HEAD'), 'ref: refs/heads/none\n');
    writeFileSync(join(folder, 'objects/info/alternates'), `${common}/objects\n`);
    const exclude = join(common, 'info/exclude');
    if (orNothing(() => statSync(exclude).isFile())) copyFileSync(exclude, join(folder, 'info/exclude'));
    if (!existsSync(theirs) || !statSync(theirs).isFile()) return;
    const { atime, mtime } = statSync(theirs);
    copyFileSync(theirs, index);
    // By the index's own time, git knows which files may have changed in the instant of its writing.
    utimesSync(index, atime, mtime);
  }
}
