import { callingProcess } from '../../system/processes';
import type { Client } from '../client';
import { locateProcess } from '../common/locate';
import { readEvent } from './events';
import { pluginFile } from './home';
import { SESSION_VARIABLE, WAKE_HOOK, WAKE_STATUS } from './names';

/** These run sessions that are shown somewhere else. */
const SERVERS = ['serve', 'web', 'acp'];

export const opencode: Client = {
  name: 'opencode',
  title: 'OpenCode',
  sessionVariable: SESSION_VARIABLE,
  shellVariables: ['OPENCODE', 'OPENCODE_CLIENT'],
  pidVariable: 'OPENCODE_PID',
  hooksFile: pluginFile,
  readEvent,
  // The tag is OpenCode's own for text that the user has not typed.
  formatMessages: (_payload, messages) =>
    JSON.stringify({ context: `<system-reminder>\n${messages.join('\n')}\n</system-reminder>` }),
  readDialog: (payload) => (require('./dialog') as typeof import('./dialog')).opencodeDialog(payload),
  locate(env, knownPane, pid) {
    const parent = callingProcess(env);
    const location = locateProcess(env, knownPane, pid ?? parent?.pid);
    return SERVERS.includes(parent?.words[1] ?? '') ? { ...location, pane: undefined } : location;
  },
  wakeHook: { name: WAKE_HOOK, delayFor: ({ child_id }) => (child_id ? undefined : 0), exitCode: WAKE_STATUS },
  setup(env) {
    SETUP: return (require('./setup') as typeof import('./setup')).opencodeSetup(env);
  },
};
