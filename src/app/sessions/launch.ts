import type { AgentProcess, Session } from '../../../schemas/session';
import { CLIENTS, clientNamed } from '../../clients/all';
import { RESUMED_VARIABLE, type Resuming } from '../../clients/client';
import { orNothing } from '../../domain/errors';
import { same } from '../../domain/hash';
import { restarted, type Settings } from '../../domain/sessions/transitions';
import { shellWord } from '../../domain/text/shell-words';
import { isPresent } from '../../system/files/work-files';
import { ancestors, areWordsExact, healthOfProcess, mountNamespace } from '../../system/programs/processes';
import { type Environment, findProgram } from '../../system/programs/run';
import { openWindow, socketOf } from '../../system/programs/tmux';
import { sessionFolder } from '../../system/state/session-folder';
import type { Context } from '../context/context';
import { changeSession } from './records';

// How a session of this host was started, and starting it again. An agent can edit its record in the store, so nothing
// that is run comes from there.

interface Launch {
  agent: string;
  cwd: string;
  /** Its command line; empty under a server that runs many sessions. */
  words: string[];
  process: AgentProcess;
  mounts: string;
  variables: Environment;
  settings: Settings;
  socket: string | undefined;
  tmuxSession: string | undefined;
}

const LAUNCH = 'launch';
/** These say which program, which account and which store. No other variable is kept, as it may be a secret. */
const VARIABLES = /^(PATH|NEEDS_(DIR|HOST|CONFIG|BOARD)|XDG_\w+_HOME)$/;

/** From a hook at the session's start or at a prompt. It never throws. */
export function noteLaunch(
  { env, caller }: Context,
  { id, agent, process, pane }: Session,
  settings: Settings = {},
): void {
  const client = clientNamed(agent);
  if (!client?.resuming || !process) return;
  const folder = sessionFolder<Launch>(env, id);
  const known = folder.read(LAUNCH);
  const isKept = ([name]: [string, unknown]): unknown =>
    VARIABLES.test(name) || name === client.homeVariable || client.resuming?.variables?.test(name);
  const words = [...ancestors(env)].find(({ pid }) => pid === process.pid)?.words ?? [];
  const launch = {
    agent,
    // An agent's `cd` moves the folder of later events, and a client finds its sessions by the first.
    cwd: known?.cwd ?? caller.cwd,
    words: process.isShared ? [] : words,
    process,
    mounts: mountNamespace(),
    variables: Object.fromEntries(Object.entries(env).filter(isKept)),
    // Not every event has them.
    settings: { ...known?.settings, ...Object.fromEntries(Object.entries(settings).filter(([, value]) => value)) },
    socket: socketOf(env),
    tmuxSession: /^([\w -]+):\d+$/.exec(pane?.loc ?? '')?.[1],
  };
  if (!same(known, launch)) orNothing(() => folder.write(LAUNCH, launch));
}

/** The flags of a command line, each with its values, without a prompt and without the interpreter's own flags. */
export function flagsToKeep(words: string[], agent: string, { dropped, narrows, switches, lists }: Resuming): string[] {
  const script = /^(node|bun)\b[^/]*$/.test(words[0]?.split('/').at(-1) ?? '')
    ? words.findIndex((word, at) => at > 0 && word[0] !== '-')
    : 0;
  // The list from /proc ends on an empty word.
  const args = words.slice(
    script + 1,
    words.includes('--') ? words.indexOf('--') : words.at(-1) === '' ? -1 : undefined,
  );
  return args.flatMap((word, at) => {
    const [flag = ''] = word.split('=');
    const isNarrow = narrows?.test(flag === word ? `${flag}=${args[at + 1]}` : word);
    if (!word.startsWith('-') || (dropped.test(flag) && !isNarrow)) return [];
    const end = args.findIndex((next, place) => place > at && next.startsWith('-'));
    const values = flag !== word || switches?.test(flag) ? [] : args.slice(at + 1, end < 0 ? undefined : end);
    if (values.length > 1 && !areWordsExact())
      throw new Error(`the value of ${agent}'s flag ${flag} cannot be read exactly here`);
    return [word, ...(lists?.test(flag) ? values : values.slice(0, 1))];
  });
}

function commandOf({ env }: Context, id: string, launch: Launch): string {
  const { agent, cwd, words, process, variables, settings } = launch;
  const resuming = clientNamed(agent)?.resuming;
  const program = findProgram(agent, variables.PATH);
  if (!process.isShared && healthOfProcess(process, env) !== 'dead') throw new Error('its process may still run');
  if (launch.mounts !== mountNamespace())
    throw new Error('it ran in a container or a sandbox, outside of which it could do more');
  if (!isPresent(cwd)) throw new Error(`its folder ${cwd} is gone`);
  if (!program || !resuming || !/^\w[\w-]*$/.test(id)) throw new Error(`no ${agent} is on the PATH that it had`);
  const settingsOf = Object.entries({ ...variables, [RESUMED_VARIABLE]: id }).map(
    ([name, value]) => `${name}=${value}`,
  );
  const command = [
    'env',
    ...settingsOf,
    program,
    ...resuming.args(id, settings),
    ...flagsToKeep(words, agent, resuming),
  ];
  return `cd ${shellWord(cwd)} && exec ${command.map(shellWord).join(' ')}`;
}

/** This process may have been started from an agent's hook, whose variables a new tmux server would hand to every pane. */
function withoutAgents(env: Environment): Environment {
  const names = CLIENTS.flatMap((each) =>
    [each.sessionVariable, each.editorVariable, each.pidVariable, each.shellVariables].flat(),
  );
  return Object.fromEntries(
    Object.entries(env).filter(([name]) => !names.includes(name) && !name.startsWith('TMUX_P')),
  );
}

/** Starts a dead session in a new tmux window. It throws why it cannot. */
export function relaunch(context: Context, id: string): void {
  const { env } = context;
  const folder = sessionFolder<Launch>(env, id);
  const launch = folder.read(LAUNCH);
  if (!launch) throw new Error('its host has no note of how it was started');
  folder.writeText('resume.sh', `${commandOf(context, id, launch)}\n`);
  // By way of the person's own shell, whose start-up files may set the client's key.
  const command = [env.SHELL || '/bin/sh', '-i', '-c', `exec /bin/sh ${shellWord(folder.fileOf('resume.sh'))}`];
  const socket = launch.socket && isPresent(launch.socket) ? launch.socket : undefined;
  const pane = openWindow(socket, launch.tmuxSession ?? 'needs', command, withoutAgents(env));
  // Some clients report nothing until their next prompt. Till then, only the pane shows whether it runs.
  const isUnheard = (session: Session): boolean => !session.process || same(session.process, launch.process);
  changeSession(context, id, (session) =>
    session && isUnheard(session)
      ? { ...restarted(session, context.now()), pane: { ...pane }, process: undefined, statusFile: undefined }
      : undefined,
  );
}
