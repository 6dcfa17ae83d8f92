// How the level rule judges real commits: npm run bench:level-rule -- CLONES [tuning|held-out]
// CLONES holds a clone of each repository of level-rule-commits.tsv, named OWNER+NAME. They are only read.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Context } from '../../src/app/context/context';
import { addNeed } from '../../src/app/needs/add';
import { openContext } from '../../src/app/startup/open-context';
import { NeedsError } from '../../src/domain/errors';

const OUTCOMES = ['applied', 'stopped', 'too large', 'not filed'] as const;
type Outcome = (typeof OUTCOMES)[number];

const [clones, wantedHalf] = process.argv.slice(2);
if (!clones) throw new Error('Name the folder of clones: npm run bench:level-rule -- CLONES');
const clonesFolder = resolve(process.env.INIT_CWD ?? '.', clones);
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'needs-level-rule-')));
const env = { PATH: process.env.PATH ?? '', HOME: scratch, GIT_CONFIG_NOSYSTEM: '1' };

const git = (cwd: string, ...args: string[]): string =>
  execFileSync('git', args, { cwd, env, encoding: 'utf8', maxBuffer: 2 ** 28, stdio: 'pipe' });

const checkouts = new Set<string>();

function checkOutParent(repository: string, commit: string): string {
  const name = repository.replace('/', '+');
  if (!checkouts.has(name)) {
    git(scratch, 'clone', '-q', '--shared', '--no-checkout', join(clonesFolder, name), name);
    // A clone may lack large archives, and no commit in the list changes one.
    git(join(scratch, name), 'sparse-checkout', 'set', '--no-cone', '/*', '!*.zip');
    checkouts.add(name);
  }
  git(join(scratch, name), 'checkout', '-q', '--force', '--detach', `${commit}^`);
  return join(scratch, name);
}

/** The problems for which `add` refuses the ask. */
function refusalOf(context: Context, ask: object, diff: string): string | undefined {
  try {
    addNeed(context, ask, { diff, dryRun: true });
    return undefined;
  } catch (error) {
    if (!(error instanceof NeedsError)) throw error;
    return error.problems?.[0]?.message ?? error.message;
  }
}

function judge(cwd: string, commit: string): [Outcome, why?: string] {
  const diff = git(cwd, 'diff', `${commit}^`, commit);
  const ask = {
    kind: 'edit',
    title: git(cwd, 'show', '-s', '--format=%s', commit).trim().slice(0, 80),
    why: 'The task calls for it.',
    options: [
      { key: 'y', label: 'Apply', consequence: 'The files change.' },
      { key: 'n', label: 'Leave', consequence: 'Nothing changes.' },
    ],
    recommendation: 'y',
    evidence: { note: 'See the diff.' },
  };
  const optional = { ...ask, level: 'optional', default: 'y', decideBy: '2h' };
  const context = openContext({ env, cwd });
  const refusal = refusalOf(context, optional, diff);
  if (!refusal) return ['applied'];
  const evenBlocking = refusalOf(context, ask, diff);
  if (evenBlocking) return ['not filed', evenBlocking];
  const impact = { ...context.config.impact, highFiles: Infinity, highLines: Infinity };
  const atAnySize = refusalOf({ ...context, config: { ...context.config, impact } }, optional, diff);
  return atAnySize ? ['stopped', atAnySize] : ['too large', refusal];
}

const counts: Record<string, Record<string, number>> = {};
try {
  for (const [index, row] of readFileSync('test/bench/level-rule-commits.tsv', 'utf8').trim().split('\n').entries()) {
    const [repository = '', commit = '', label = ''] = row.split('\t');
    const half = index % 2 === 0 ? 'tuning' : 'held-out';
    if (wantedHalf && half !== wantedHalf) continue;
    const [outcome, why = ''] = judge(checkOutParent(repository, commit), commit);
    const count = counts[`${half}, ${label}`] ?? Object.fromEntries(OUTCOMES.map((name) => [name, 0]));
    counts[`${half}, ${label}`] = { ...count, [outcome]: (count[outcome] ?? 0) + 1 };
    const isExpected = label === 'risky' ? outcome === 'stopped' : label === 'ordinary' && outcome === 'applied';
    if (!isExpected) console.log(`${repository} ${commit} ${label}, ${outcome} ${why}`);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
console.table(Object.fromEntries(Object.entries(counts).sort()));
