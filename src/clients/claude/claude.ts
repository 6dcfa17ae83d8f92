import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Session } from '../../../schemas/session';
import { orNothing } from '../../domain/errors';
import { mappingIn, mappingsIn, textIn } from '../../domain/shape/values';
import { expandPath, homeOf } from '../../system/files/places';
import { type Environment, runProgram } from '../../system/programs/run';
import type { Client, LiveStatus } from '../client';
import { additionalContext, END_TURN, locateProcess } from '../common/hook-protocol';
import { readClaudeEvent } from './events';

function settingsFile(env: Environment, cwd: string): string {
  return join(expandPath(env.CLAUDE_CONFIG_DIR || '~/.claude', cwd, env), 'settings.json');
}

type ProcessStatus = LiveStatus & { pid: number };

function liveStatusOf(value: unknown, at: number): ProcessStatus {
  const { pid, sessionId, status, waitingFor } = mappingIn(value);
  const known = (['busy', 'waiting', 'idle'] as const).find((each) => each === status);
  return {
    pid: Number(pid),
    sessionId: textIn(sessionId),
    status: known,
    waitingFor: textIn(waitingFor).slice(0, 100),
    at,
  };
}

/** The file is undocumented and outlives a crash, so it speaks only for a process that is known to be alive. */
function readStatusFile({ statusFile: file = '' }: Session): LiveStatus | undefined {
  return orNothing(() => {
    const stats = statSync(file);
    return stats.isFile() ? liveStatusOf(JSON.parse(readFileSync(file, 'utf8')), stats.mtimeMs) : undefined;
  });
}

function listAgents(env: Environment, at: number): ProcessStatus[] {
  const listed = orNothing(() => JSON.parse(runProgram('claude', ['agents', '--json'], { env }).stdout));
  return mappingsIn(listed).map((each) => liveStatusOf(each, at));
}

const ASK_EVERY_MS = 10_000;
let lastAsked: { at: number; statuses: ProcessStatus[] } | undefined;

/** Asks `claude agents`, which is documented but takes some 200 ms, so its answer is reused for 10 s. */
function askForStatus({ process }: Session, env: Environment): LiveStatus | undefined {
  const at = Date.now();
  if (!lastAsked || at - lastAsked.at > ASK_EVERY_MS) lastAsked = { at, statuses: listAgents(env, at) };
  return lastAsked.statuses.find(({ pid }) => pid === process?.pid);
}

const QUOTA_WINDOWS = ['five_hour', 'seven_day'];
/** The ordinary hook runs beside the wake hook, and needs this long to record a turn's start, or to move needs after `/clear`. */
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
  hooksFile: settingsFile,
  readEvent: readClaudeEvent,
  formatMessages: additionalContext,
  readDialog: (payload, env) =>
    (require('./dialog') as typeof import('./dialog')).claudeDialog(payload, env, isPrintMode(env)),
  saidBefore: (payload) => (require('./transcript') as typeof import('./transcript')).saidBefore(payload),
  stopping: { output: ({ hook_event_name }) => (/^PostTool/.test(textIn(hook_event_name)) ? END_TURN : undefined) },
  resuming: {
    // A key in its pane can change the mode with no event, so any wider one is not taken on trust.
    args: (id, { permissionMode: mode = '' }) => [
      '--resume',
      id,
      '--permission-mode',
      /^(plan|dontAsk)$/.test(mode) ? mode : 'default',
    ],
    dropped:
      /^(-[crpw]|--(continue|resume|session-id|fork-session|from-pr|teleport|print|\w+-format|worktree|tmux|bg|background|permission-mode|[\w-]*skip-permissions))$/,
    narrows: /^--permission-mode=(plan|dontAsk)$/,
    variables: /^CLAUDE_CODE_(DISABLE_\w+|SUBPROCESS_ENV_SCRUB)$/,
    switches:
      /^--(no-[\w-]+|bare|brief|chrome|ide|verbose|restricted|safe-mode|strict-mcp-config|disable-slash-commands)$/,
    lists: /^--((dis)?allowed(Tools|-tools)|tools|add-dir|mcp-config|betas)$/,
  },
  waitsOutLimits: true,
  locate(env, knownPane, pid) {
    const named = /^[1-9]\d{0,8}$/.test(env.CLAUDE_PID ?? '') ? Number(env.CLAUDE_PID) : undefined;
    const location = locateProcess(env, knownPane, pid ?? named);
    const home = env.CLAUDE_CONFIG_DIR || join(homeOf(env), '.claude');
    return { ...location, statusFile: location.process && join(home, `sessions/${location.process.pid}.json`) };
  },
  liveStatus: { read: readStatusFile, ask: askForStatus },
  wakeHook: {
    name: 'wake',
    delayFor(payload, env) {
      // `claude -p` ends with its turn, so there is nobody to wake.
      if (payload.agent_id || isPrintMode(env)) return undefined;
      return payload.hook_event_name === 'Stop' ? 0 : HANDOVER_MS;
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
    SETUP: return (require('./setup') as typeof import('./setup')).claudeSetup(env, cwd, settingsFile(env, cwd));
  },
};
