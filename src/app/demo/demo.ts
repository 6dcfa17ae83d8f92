import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Ask } from '../../../schemas/need';
import type { Client } from '../../clients/client';
import type { DialogView } from '../../domain/dialogs/view';
import { NeedsError } from '../../domain/errors';
import type { NeedRow, NeedView } from '../../domain/needs/view';
import { HOUR, MINUTE } from '../../domain/time';
import { writeAllOrNone } from '../../system/files/write-work-files';
import { startDetached } from '../../system/programs/self';
import { loadConfig } from '../context/config';
import type { Context, ContextOptions } from '../context/context';
import { showDialog } from '../dialogs/show';
import { awaitAnswer, openDialog } from '../dialogs/waiting-hook';
import { recordAndFollow } from '../hooks/take-event';
import { addNeed } from '../needs/add';
import { applyNeed } from '../needs/apply';
import { takeDueDefaults } from '../needs/defaults';
import { listNeeds } from '../needs/list';
import { ruleOnNeed } from '../needs/rule';
import { waitForNeed } from '../needs/wait';
import { hostOf, openContext } from '../startup/open-context';
import { dismissSession } from '../status/put-off';

export const PROJECT: Record<string, string> = {
  'db.ts': 'export const pool = {\n  size: 10,\n  idleSeconds: 30,\n};\n',
  'log.ts': "export const level = 'debug';\n",
  'migrations/001-orders.sql': 'CREATE TABLE orders (id bigint, total numeric, fax text);\n',
};

const PUSH = {
  task: 'Mend the rounding of totals at checkout.',
  said: 'Totals now round once, after tax. I will run the tests and push the branch.',
  command: 'npm test && git push origin fix-checkout',
};

export const POOL: Ask = {
  kind: 'edit',
  title: 'Raise the pool size to 20?',
  why: 'Checkout times out at peak, with all ten connections busy.',
  options: [
    { key: 'y', label: 'Raise it', consequence: 'Twice the connections on the database' },
    { key: 'n', label: 'Leave it', consequence: 'Time-outs go on' },
  ],
  recommendation: 'y',
  evidence: { files: [{ path: 'db.ts', old: 'size: 10', new: 'size: 20' }] },
};

const LAZY: Ask = { ...POOL, evidence: {}, recommendation: '' };

const LOG_LEVEL: Ask = {
  kind: 'edit',
  title: 'Log at info level in production?',
  why: 'Debug lines are nine tenths of the log.',
  options: [
    { key: 'y', label: 'Use info', consequence: 'A smaller log, with less detail' },
    { key: 'n', label: 'Keep debug', consequence: 'The log stays noisy' },
  ],
  recommendation: 'y',
  default: 'y',
  decideBy: '1h',
  evidence: { files: [{ path: 'log.ts', old: "'debug'", new: "'info'" }] },
};

export const LEFT_OPEN: Ask[] = [
  {
    kind: 'edit',
    title: 'Drop the fax column?',
    why: 'Nothing has read it for two years.',
    options: [
      { key: 'y', label: 'Drop it', consequence: 'The stored numbers are gone for good' },
      { key: 'n', label: 'Keep it', consequence: 'One dead column stays' },
    ],
    recommendation: 'y',
    evidence: {
      files: [{ path: 'migrations/002-drop-fax.sql', content: 'ALTER TABLE orders DROP COLUMN fax;\n' }],
      note: '312 of 90,000 orders have a value. Backups keep them for 30 days.',
    },
  },
  {
    kind: 'credential',
    title: 'Log in to the registry',
    why: 'The release image cannot be pushed.',
    evidence: { note: 'Run `docker login` in any shell on this host.' },
  },
  {
    kind: 'choice',
    title: 'Page by cursor or offset?',
    why: 'The orders list is too long for one reply.',
    options: [
      { key: 'a', label: 'Cursor', consequence: 'Steady speed, but no jump to page 40' },
      { key: 'b', label: 'Offset', consequence: 'Any page, but late ones are slow' },
    ],
    recommendation: 'a',
    default: 'a',
    decideBy: '4h',
    evidence: { note: 'Timed both on 90,000 rows: 3 ms against 410 ms for the last page.' },
  },
];

interface PlayedDialog {
  shown: DialogView;
  answered: DialogView;
}

/** The demo plays the client's part itself, so it reads no event and installs nothing. */
const STAND_IN = { name: 'demo', title: 'The demo agent' } as Client;
const ANSWERED_WITHIN_MS = 20_000;

/** Waits for a permission's answer as a client's hook does, while the real `needs answer` runs in a process of its own. */
async function playDialog(agent: Context, person: Context): Promise<PlayedDialog> {
  const report = recordAndFollow.bind(null, agent, STAND_IN);
  const content = { type: 'permission', tool: 'Bash', cwd: agent.caller.cwd, ...PUSH } as const;
  const asked = { content, respond: () => '' };
  const announced = {
    type: 'dialog',
    text: `Allow Bash? ${PUSH.command}`,
    options: [] as string[],
    tool: 'Bash',
  } as const;
  const { dialog, awaited } = openDialog(agent, STAND_IN, announced, asked, true);
  if (!awaited)
    throw new NeedsError('fault', 'The demo could not hold its dialog.', 'Check that TMPDIR can be written.');
  report({ type: 'dialog', dialog });
  const shown = showDialog(person, awaited.id);
  startDetached(['answer', awaited.id, 'allow', '--dir', person.store.root], '', person.env);
  // Closing the dialog ends the wait, should the answer never come.
  const limit = setTimeout(() => report({ type: 'dialog-closed', id: awaited.id }), ANSWERED_WITHIN_MS);
  await awaitAnswer(agent, { record: awaited, asked, print: () => {}, report });
  clearTimeout(limit);
  report({ type: 'end', isReplaced: false });
  // The session's process is the shell that ran the demo. That lives on, so an undismissed session would show as unknown.
  dismissSession(agent, agent.caller.sessionId);
  return { shown, answered: showDialog(person, awaited.id) };
}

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
  for (const [name, text] of Object.entries(PROJECT))
    writeAllOrNone([{ path: join(project, name), bytes: Buffer.from(text) }]);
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
