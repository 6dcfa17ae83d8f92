import { mappingIn } from '../../domain/shape/values';
import type { Environment } from '../../system/programs';
import type { Client } from '../client';
import { additionalContext, readHookEvent } from '../common/hook-protocol';
import { locateProcess } from '../common/locate';
import { claudeSettingsFile } from './home';
import { askForStatus, readStatusFile, statusFileOf } from './live-status';

const QUOTA_WINDOWS = ['five_hour', 'seven_day'];
/** After `/clear`, the ordinary hook runs beside the wake hook, and needs this long to move needs to the new session. */
const HANDOVER_MS = 2000;

/** `claude -p` and the SDKs. A background session is unattended too, but it lives on after its turn. */
function isPrintMode(env: Environment): boolean {
  const entryPoint = env.CLAUDE_CODE_ENTRYPOINT;
  return entryPoint ? entryPoint.startsWith('sdk-') : env.CLAUDE_CODE_SESSION_ATTENDED === '0';
}

export const claude: Client = {
  name: 'claude',
  title: 'Claude Code',
  sessionVariable: 'CLAUDE_CODE_SESSION_ID',
  shellVariables: ['CLAUDE_CODE_CHILD_SESSION'],
  editorVariable: 'CLAUDECODE',
  pidVariable: 'CLAUDE_PID',
  homeVariable: 'CLAUDE_CONFIG_DIR',
  hooksFile: claudeSettingsFile,
  readEvent: (payload) => readHookEvent(payload, 'AskUserQuestion'),
  formatMessages: additionalContext,
  readDialog: (payload, env) =>
    (require('./dialog') as typeof import('./dialog')).claudeDialog(payload, env, isPrintMode(env)),
  locate(env, knownPane, pid) {
    const named = /^[1-9]\d{0,8}$/.test(env.CLAUDE_PID ?? '') ? Number(env.CLAUDE_PID) : undefined;
    const location = locateProcess(env, knownPane, pid ?? named);
    return { ...location, statusFile: location.process && statusFileOf(location.process.pid, env) };
  },
  liveStatus: { read: readStatusFile, ask: askForStatus },
  wakeHook: {
    name: 'wake',
    delayFor(payload, env) {
      // `claude -p` ends with its turn, so there is nobody to wake.
      if (payload.agent_id || isPrintMode(env)) return undefined;
      return payload.hook_event_name === 'SessionStart' ? HANDOVER_MS : 0;
    },
    exitCode: 2,
  },
  statusLineHook: {
    name: 'statusline',
    hints: ['? for shortcuts', 'esc to interrupt'],
    readUsage: (payload) => ({
      contextUsedPercent: mappingIn(payload.context_window).used_percentage,
      cost: mappingIn(payload.cost).total_cost_usd,
      quota: QUOTA_WINDOWS.map((window) => {
        const limit = mappingIn(mappingIn(payload.rate_limits)[window]);
        return { window, usedPercent: limit.used_percentage, resetsAtSeconds: limit.resets_at };
      }),
    }),
  },
  setup(env, cwd) {
    SETUP: return (require('./setup') as typeof import('./setup')).claudeSetup(env, cwd);
  },
};
