import { execFileSync, spawn, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import YAML from 'yaml';

/** For `spawnSync`, which a test's own time limit cannot interrupt. */
export const TO_ITS_END = {
  encoding: 'utf8',
  maxBuffer: 2 ** 28,
  timeout: 300_000,
  killSignal: 'SIGKILL',
};

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const NEEDS = join(ROOT, 'bin/needs.js');

/** All that is on a test's PATH besides node and our own programs, so that no coding client or crontab is in reach. */
const TOOLS = [
  'sh',
  'bash',
  'env',
  'git',
  'diff',
  'tmux',
  'ps',
  'cat',
  'sleep',
  'head',
  'touch',
  'mkdir',
  'rm',
  'uname',
];

export function which(program) {
  const paths = process.env.PATH.split(delimiter).map((folder) => join(folder, program));
  return paths.find((path) => fs.existsSync(path));
}

function resultOf(status, stdout, stderr, signal) {
  return {
    status,
    signal,
    stdout,
    stderr,
    get json() {
      return JSON.parse(stdout);
    },
  };
}

/** Compiling is a third of a command's first run, and in a new home every run would be a first. */
function shareCodeCache(home, shared) {
  for (const folder of [shared, join(home, '.cache/needs')]) fs.mkdirSync(folder, { recursive: true });
  fs.symlinkSync(shared, join(home, '.cache/needs/code'));
}

/** One machine, as a test sees it: a scratch home, a store, a project folder and a scrubbed environment. */
export class Sandbox {
  /** `install` is the folder of the build that the machine runs. A test that damages the code cache needs its own. */
  constructor({ host = 'desk', store = 'the store', env = {}, install = ROOT, ownCodeCache = install !== ROOT } = {}) {
    this.needs = join(install, 'bin/needs.js');
    this.home = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'needs-test-')));
    this.host = host;
    this.store = resolve(this.home, store);
    this.project = join(this.home, 'project');
    this.bin = join(this.home, 'bin');
    this.children = [];
    for (const folder of [this.project, this.bin]) fs.mkdirSync(folder);
    const programs = { node: process.execPath, needs: this.needs, substates: join(install, 'bin/substates.js') };
    for (const [name, path] of [...Object.entries(programs), ...TOOLS.map((tool) => [tool, which(tool)])]) {
      if (path) fs.symlinkSync(path, join(this.bin, name));
    }
    if (process.env.SHARED_CODE_CACHE && !ownCodeCache) shareCodeCache(this.home, process.env.SHARED_CODE_CACHE);
    this.env = {
      TMUX_TMPDIR: this.home,
      HOME: this.home,
      PATH: this.bin,
      TMPDIR: this.home,
      LANG: 'C.UTF-8',
      TZ: 'UTC',
      GIT_CONFIG_NOSYSTEM: '1',
      NEEDS_DIR: this.store,
      NEEDS_HOST: host,
      ...env,
    };
  }

  /** `session` makes the caller an agent. */
  optionsFor({ session, env, cwd = this.project } = {}) {
    return { cwd, env: { ...this.env, ...(session && { NEEDS_SESSION: session }), ...env } };
  }

  /** Runs `needs` to its end. */
  run(args, options = {}) {
    const settings = { ...this.optionsFor(options), ...TO_ITS_END, input: options.input ?? '' };
    const { status, stdout, stderr, signal } = spawnSync(process.execPath, [this.needs, ...args], settings);
    return resultOf(status, stdout, stderr, signal);
  }

  /** As `run`, but it must succeed. */
  ok(args, options) {
    const result = this.run(args, options);
    if (result.status !== 0)
      throw new Error(`needs ${args.join(' ')}: ${result.status}\n${result.stderr}${result.stdout}`);
    return result;
  }

  json(args, options) {
    return this.ok([...args, '--json'], options).json;
  }

  /** Starts `needs`, or with `options.script` another node script. `done` gives what `run` would. */
  start(args, options = {}) {
    const child = spawn(process.execPath, [options.script ?? this.needs, ...args], this.optionsFor(options));
    const running = { child, stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) {
      child[name].setEncoding('utf8').on('data', (text) => {
        running[name] += text;
      });
    }
    child.stdin.on('error', () => {}).end(options.input ?? '');
    running.done = new Promise((done) => {
      child.on('close', (status, signal) => done(resultOf(status, running.stdout, running.stderr, signal)));
    });
    this.children.push(running);
    return running;
  }

  /** Files `ask`, laid over a valid blocking choice, and gives the need's view. Session `s1` asks, unless told. */
  add(ask = {}, options = {}) {
    return this.json(['add', '--from', '-'], { session: 's1', ...options, input: JSON.stringify(anAsk(ask)) });
  }

  /** Writes a file, by a path from the project folder. */
  write(path, content) {
    const file = resolve(this.project, path);
    fs.mkdirSync(dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
    return file;
  }

  read(path) {
    return fs.readFileSync(resolve(this.project, path), 'utf8');
  }

  configure(config) {
    return this.write(join(this.home, '.config/needs/config.yaml'), YAML.stringify(config));
  }

  /** Edits a YAML file of the store in place, as a person would. */
  editRecord(file, change) {
    const record = YAML.parse(this.read(join(this.store, file)));
    change(record);
    this.write(join(this.store, file), YAML.stringify(record));
  }

  /** Moves a need's deadline into the past. */
  makeDue(id) {
    this.editRecord(`needs/${id}.yaml`, (need) => {
      need.decideBy = new Date(Date.now() - 60_000).toISOString();
    });
  }

  git(...args) {
    const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
    return execFileSync('git', [...identity, ...args], { ...this.optionsFor(), encoding: 'utf8', stdio: 'pipe' });
  }

  async remove() {
    for (const { child } of this.children) child.kill('SIGKILL');
    await Promise.all(this.children.map(({ done }) => done));
    // A detached job may still be writing there.
    await until(() => {
      try {
        fs.rmSync(this.home, { recursive: true, force: true });
        return true;
      } catch (error) {
        if (error.code !== 'ENOTEMPTY') throw error;
        return false;
      }
    });
  }
}

/** A sandbox that lasts as long as the running test. */
export function sandbox(options) {
  const box = new Sandbox(options);
  onTestFinished(() => box.remove());
  return box;
}

export function anAsk(overrides = {}) {
  return {
    kind: 'choice',
    title: 'Keep sessions in Redis?',
    why: 'Logins must outlast a deploy.',
    options: [
      { key: 'y', label: 'Use Redis', consequence: 'One more service to run' },
      { key: 'n', label: 'Use Postgres', consequence: 'Slightly slower requests' },
    ],
    recommendation: 'y',
    evidence: { note: 'Tried both in staging.' },
    ...overrides,
  };
}

/** Every file below a folder, by its relative path, with its text. */
export function filesIn(folder) {
  if (!fs.existsSync(folder)) return {};
  const entries = fs.readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map((entry) => join(entry.parentPath, entry.name)).sort();
  return Object.fromEntries(paths.map((path) => [relative(folder, path), fs.readFileSync(path, 'utf8')]));
}

/** Polls until `look` gives something truthy. The limit only ends a test that would hang. */
export async function until(look, what = String(look), limitMs = 45_000) {
  const end = Date.now() + limitMs;
  for (;;) {
    const result = await look();
    if (result) return result;
    if (Date.now() > end) throw new Error(`Never happened: ${typeof what === 'function' ? what() : what}`);
    await new Promise((wake) => setTimeout(wake, 40));
  }
}
