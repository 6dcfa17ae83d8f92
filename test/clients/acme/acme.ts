import { join } from 'node:path';
import { runProgram } from '../../system/programs/run';
import type { Client } from '../client';
import { locateProcess } from '../common/hook-protocol';
import { mcpPart, skillPart } from '../common/setup-parts';

// A made-up client, whose events and output are unlike any real one's. The test copies this folder into src/clients/.

export const acme: Client = {
  name: 'acme',
  title: 'Acme',
  sessionVariable: 'ACME_CHAT',
  readEvent: ({ chat, what, said }) => ({
    sessionId: String(chat),
    cwd: '',
    change:
      what === 'over'
        ? { type: 'turn-end', turn: { text: String(said), tasks: [], hasCrons: false } }
        : { type: 'prompt', text: '', isFromPerson: true },
    carriesMessages: what === 'go',
  }),
  formatMessages: (_payload, messages) => `NOTES ${JSON.stringify(messages)}`,
  locate: locateProcess,
  wake: (sessionId, text, env) => void runProgram('acme', [sessionId, text], { env }),
  setup(env) {
    const home = join(env.HOME ?? '', '.acme');
    const file = join(home, 'acme.json');
    const parts = [skillPart(join(home, 'needs/SKILL.md')), mcpPart(file, ['tools', 'needs'], {})];
    return { home, settingsFiles: [file], parts };
  },
};
