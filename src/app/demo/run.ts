import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { NeedsError } from '../../domain/errors';
import type { NeedRow, NeedView } from '../../domain/needs/view';
import { HOUR, MINUTE } from '../../domain/time';
import { loadConfig } from '../context/config';
import type { Context, ContextOptions } from '../context/context';
import { addNeed } from '../needs/add';
import { applyNeed } from '../needs/apply';
import { takeDueDefaults } from '../needs/defaults';
import { listNeeds } from '../needs/list';
import { ruleOnNeed } from '../needs/rule';
import { waitForNeed } from '../needs/wait';
import { hostOf, openContext } from '../startup/open-context';
import { type PlayedDialog, playDialog } from './dialog';
import { LAZY, LEFT_OPEN, LOG_LEVEL, POOL, PROJECT } from './script';

export interface Demo {
  dir: string;
  project: string;
  dialog: PlayedDialog;
  refusal: NeedsError;
  asked: NeedView;
  ruled: NeedView;
  applied: string[];
  defaulted: NeedView;
  open: NeedRow[];
}

function makeProject(project: string): void {
  for (const [name, content] of Object.entries(PROJECT)) {
    mkdirSync(dirname(join(project, name)), { recursive: true });
    writeFileSync(join(project, name), content);
  }
}

function refusalOf(agent: Context): NeedsError {
  try {
    addNeed(agent, LAZY);
  } catch (error) {
    if (error instanceof NeedsError && error.code === 'refused') return error;
    throw error;
  }
  throw new NeedsError('fault', 'The lazy ask was accepted.', 'This is a defect in needs.');
}

function earlier(context: Context, ms: number): Context {
  return { ...context, now: () => context.now() - ms };
}

/** Plays both sides through the real operations, with a home of its own, so that no hook or peer of the user's runs. */
export async function runDemo({ env, cwd }: ContextOptions): Promise<Demo> {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'needs-demo-')));
  const dir = join(home, 'store');
  const project = join(home, 'shop');
  makeProject(project);
  const scratch = { HOME: home, NEEDS_HOST: hostOf(env, loadConfig(env, cwd).config).value };
  const person = openContext({ env: scratch, cwd: project, dir });
  const agent = openContext({ env: { ...scratch, NEEDS_SESSION: 'demo' }, cwd: project, dir });

  const pusher = openContext({ env: { ...scratch, NEEDS_SESSION: 'demo-push' }, cwd: project, dir });
  const dialog = await playDialog(pusher, person);

  const refusal = refusalOf(agent);
  const asked = addNeed(earlier(agent, 2 * MINUTE), POOL).view;
  const waiting = waitForNeed(agent, asked.id);
  ruleOnNeed(person, asked.id, { key: 'y' });
  const ruled = await waiting;
  const applied = applyNeed(agent, asked.id).changed;

  const optional = addNeed(earlier(agent, 2 * HOUR), LOG_LEVEL).view;
  takeDueDefaults(person);
  const defaulted = await waitForNeed(agent, optional.id, { timeoutMs: 0 });
  for (const [index, ask] of LEFT_OPEN.entries()) addNeed(earlier(agent, (index + 1) * 7 * MINUTE), ask);
  return { dir, project, dialog, refusal, asked, ruled, applied, defaulted, open: listNeeds(person).needs };
}
