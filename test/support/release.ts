import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from './sandbox';

const COMMITS = {
  '1.0': 'ce294c501256e3cee767d3670e07a6a29162d7d8',
  '1.1': '0c793584fc352cd06cb6cd6b4b1a9b794f202493',
};
const CACHE = join(tmpdir(), `needs-releases-${process.getuid()}`);

function sourceArchive(commit) {
  const { status, stdout, stderr, error } = spawnSync('git', ['archive', commit], { cwd: ROOT, maxBuffer: 2 ** 28 });
  if (status === 0) return stdout;
  throw new Error(
    `This test needs the released commit ${commit}. Run it in a git clone with full history ` +
      `(\`git fetch --unshallow\`).\n${error ?? stderr}`,
  );
}

function buildIn(folder, commit) {
  execFileSync('tar', ['-x', '-C', folder], { input: sourceArchive(commit) });
  fs.symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  execFileSync(process.execPath, ['scripts/build.mjs'], { cwd: folder });
}

/**
 * The folder of the released commit, built with this checkout's node_modules and kept between runs.
 * `sandbox({ install: releasedBuild() })` is a machine before its upgrade.
 */
export function releasedBuild(release = '1.0') {
  const commit = COMMITS[release];
  const lock = fs.readFileSync(join(ROOT, 'package-lock.json'));
  const key = createHash('sha256').update(ROOT).update(lock).digest('hex');
  const folder = join(CACHE, `${commit.slice(0, 7)}-${key.slice(0, 12)}`);
  if (fs.existsSync(folder)) return folder;
  fs.mkdirSync(CACHE, { recursive: true });
  const draft = fs.mkdtempSync(`${folder}-`);
  try {
    buildIn(draft, commit);
    fs.renameSync(draft, folder);
  } catch (error) {
    // Another test may have finished the same build first.
    if (!fs.existsSync(folder)) throw error;
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}
