import type { Client } from '../../clients/client';
import type { DialogView } from '../../domain/dialogs/view';
import { NeedsError } from '../../domain/errors';
import { startDetached } from '../../system/self';
import type { Context } from '../context/context';
import { awaitAnswer } from '../dialogs/hold';
import { openDialog } from '../dialogs/open';
import { showDialog } from '../dialogs/show';
import { recordAndFollow } from '../hooks/take-event';
import { dismissSession } from '../status/dismiss';
import { PUSH } from './script';

export interface PlayedDialog {
  shown: DialogView;
  answered: DialogView;
}

/** The demo plays the client's part itself, so it reads no event and installs nothing. */
const STAND_IN = { name: 'demo', title: 'The demo agent' } as Client;
const ANSWERED_WITHIN_MS = 20_000;

/** Holds a permission as a client's hook does, while the real `needs answer` runs in a process of its own. */
export async function playDialog(agent: Context, person: Context): Promise<PlayedDialog> {
  const report = recordAndFollow.bind(null, agent, STAND_IN);
  const content = { type: 'permission', tool: 'Bash', cwd: agent.caller.cwd, command: PUSH } as const;
  const asked = { content, respond: () => '' };
  const announced = { type: 'dialog', text: `Allow Bash? ${PUSH}`, options: [] as string[], tool: 'Bash' } as const;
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
  // Its process is the demo's shell, which lives on, so the session would show as unknown.
  dismissSession(agent, agent.caller.sessionId);
  return { shown, answered: showDialog(person, awaited.id) };
}
