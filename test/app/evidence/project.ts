import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { applyEvidence, evidenceStateOf } from '../../../src/app/evidence/apply';
import { gatherEvidence } from '../../../src/app/evidence/gather';

/** A scratch folder of real files; with `git`, a repository in which they are committed. */
export function project(files = {}, { git = false } = {}) {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'needs-evidence-')));
  onTestFinished(() => fs.rmSync(root, { recursive: true, force: true }));
  const env = { PATH: '/usr/bin:/bin:/usr/local/bin:/opt/homebrew/bin', HOME: root, GIT_CONFIG_NOSYSTEM: '1' };
  const path = (name) => join(root, name);
  const run = (program, ...args) => spawnSync(program, args, { cwd: root, env, encoding: 'utf8' }).stdout;
  const self = {
    root,
    path,
    run,
    git: (...args) => run('git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args),
    read: (name) => (fs.existsSync(path(name)) ? fs.readFileSync(path(name), 'utf8') : null),
    /** A null removes the file. */
    write(contents) {
      for (const [name, content] of Object.entries(contents)) {
        fs.mkdirSync(dirname(path(name)), { recursive: true });
        if (content === null) fs.rmSync(path(name), { force: true });
        else fs.writeFileSync(path(name), content);
      }
    },
    commit() {
      self.git('add', '-A');
      self.git('commit', '-qm', 'Subject', '-m', '- a bullet\n@@ not a hunk');
    },
    /** Takes a string as `--diff` and an array as the files of `--from`. */
    gather: (input, cwd = '.') =>
      gatherEvidence(typeof input === 'string' ? { diff: input, files: [] } : { files: input }, path(cwd)),
    accept(input, cwd) {
      const { files, problems } = self.gather(input, cwd);
      expect(problems).toEqual([]);
      return files;
    },
    refusal(input) {
      const { problems } = self.gather(input);
      expect(problems).not.toEqual([]);
      return problems.map(({ message, mend }) => `${message} ${mend}`).join('\n');
    },
    /** The whole life of a diff: accepted, fresh, applied once, and giving exactly `expected`. */
    expectApplies(input, expected, cwd) {
      const stored = self.accept(input, cwd);
      expect(evidenceStateOf(stored)).toBe('fresh');
      applyEvidence(stored);
      for (const [name, content] of Object.entries(expected)) expect(self.read(name)).toBe(content);
      expect(evidenceStateOf(stored)).toBe('applied');
      expect(applyEvidence(stored)).toEqual({ changed: [] });
      return stored;
    },
  };
  self.write(files);
  if (git) {
    self.git('init', '-q');
    self.commit();
  }
  return self;
}

export const numbered = (count) => Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join('');
