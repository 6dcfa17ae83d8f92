import { PLUGIN_VARIABLE } from '../../system/state/reply-queue';
import { SETTINGS_START } from '../common/setup-parts';
import { CHANNEL, WAKE_STATUS } from './names';
import { FOR_VERSION_1 } from './plugin-v1';
import { FOR_VERSION_2 } from './plugin-v2';

export interface PluginSettings {
  /** The commands that take an event, wait to wake a session, and give its replies. */
  event: string;
  wake: string;
  reply: string;
  /** The plugin watches these, as a new reply changes one of them. */
  folders: string[];
  /** Added to the environment of the agent's shell. */
  shell: Record<string, string>;
}

export const PLUGIN_HEADER = '// Written by `needs setup opencode`.';

/**
 * The plugin runs inside OpenCode. It passes events on in order, and makes the calls that `needs` asks for. One file
 * serves both versions, so that an upgrade needs no new set-up. Each gives `connect` its own calls as `api`.
 */
export function pluginModule(settings: PluginSettings): string {
  return `${PLUGIN_HEADER} It passes events to \`needs\`, and makes the calls that \`needs\` asks for.
import { spawn } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { homedir, hostname } from 'node:os';
import { createInterface } from 'node:readline';

${SETTINGS_START}${JSON.stringify(settings)};
const TIMEOUT_MS = 30000;
/** The longest that OpenCode waits for us. */
const PATIENCE_MS = 5000;

const within = (ms, promise) => Promise.race([promise, new Promise((end) => setTimeout(end, ms).unref())]);

/** Starts one of the commands. Whatever becomes of it, OpenCode goes on. */
function start(command, input, variables, options) {
  const env = { ...process.env, ...variables, ${PLUGIN_VARIABLE}: '1' };
  const child = spawn('/bin/sh', ['-c', 'exec ' + command], { env, ...options });
  const result = { stdout: '', stderr: '' };
  for (const name in result) child[name].setEncoding('utf8').on('data', (text) => (result[name] += text));
  child.stdin.on('error', () => {}).end(JSON.stringify(input));
  const done = new Promise((end) => child.on('error', () => end(result)).on('close', (status) => end({ ...result, status })));
  return { child, done };
}

function connect(directory, api, { parents = new Map(), sessions = new Set(), busy = new Set() } = {}) {
  let [queue, isStuck, isClosed, lastPid] = [Promise.resolve(), false, false, ''];
  /** How each turn ended that left a child at work. */
  const endings = new Map();
  /** The session of each open dialog. */
  const dialogs = new Map();
  const inOrder = (step) => (queue = queue.then(() => !isClosed && step()).catch(() => {}));
  const rootOf = (id) => (parents.get(id) ? rootOf(parents.get(id)) : id);
  const childrenAtWork = (id) => [...busy].filter((each) => each !== id && rootOf(each) === id);

  async function run(command, input) {
    const { child, done } = start(command, input, api.envOf?.(input.session_id), { timeout: TIMEOUT_MS, killSignal: 'SIGKILL' });
    if (command === SETTINGS.event) lastPid = child.pid;
    const { status, stdout } = (await within(TIMEOUT_MS, done)) ?? {};
    if (status !== 0) return {};
    isStuck = false;
    return JSON.parse(stdout || '{}');
  }

  async function topOf(id) {
    if (!parents.has(id)) await api.session(id).then(({ parentID }) => parents.set(id, parentID), () => {});
    return parents.get(id) ? topOf(parents.get(id)) : id;
  }

  async function payloadOf(type, id, properties) {
    const session_id = await topOf(id);
    sessions.add(session_id);
    return { type, session_id, child_id: id === session_id ? undefined : id, cwd: directory, properties };
  }

  /** Starts a turn, or adds to the one that runs. It gives the reason where that failed. */
  const speak = (id, part) =>
    api.speak(id, part).then(() => '', (error) => 'OpenCode did not take it: ' + (error.message ?? JSON.stringify(error)));

  /** It gives the text that \`needs\` has for the model, if any. Text that comes too late follows by itself. */
  async function tell(type, id, properties) {
    const has_dialog = [...dialogs.values()].includes(id);
    endings.delete(id);
    const told = inOrder(async () => run(SETTINGS.event, { ...(await payloadOf(type, id, properties)), has_dialog }));
    const inTime = !isStuck && (await within(PATIENCE_MS, told.then((output) => ({ ...output }))));
    if (inTime) return inTime.context;
    isStuck = true;
    told.then((output) => output?.context && speak(id, { text: output.context, synthetic: true }));
  }

  /** The hook says when the dialog is recorded, and later what call answers it. */
  function hold(payload) {
    const options = { stdio: Array(${CHANNEL + 1}).fill('pipe') };
    const { child, done } = start(SETTINGS.event, { ...payload, has_channel: true }, api.envOf?.(payload.session_id), options);
    const channel = child.stdio[${CHANNEL}];
    return new Promise((recorded) => {
      within(TIMEOUT_MS, done).then(recorded);
      createInterface({ input: channel }).on('error', () => {}).on('line', async (line) => {
        const call = JSON.parse(line);
        if (!call.url) return recorded();
        inOrder(() => within(TIMEOUT_MS, done));
        channel.end(await api.answer(call, payload.properties).then(String, String));
      });
    });
  }

  async function passReplies(session_id) {
    const { ids, text, stops } = sessions.has(session_id) ? await run(SETTINGS.reply, { session_id, isBusy: busy.has(session_id) }) : {};
    if (stops) api.stop(session_id, [...dialogs].flatMap(([request, id]) => (rootOf(id) === session_id ? request : []))).catch(() => {});
    // Not in order: speaking can wait for the event of its own prompt.
    if (ids?.length) speak(session_id, { text }).then((failure) => run(SETTINGS.reply, { session_id, ids, failure })).catch(() => {});
  }

  /** The last message is asked for at once, as the next turn may start while earlier events are passed on. */
  function idle(id, ending = {}) {
    const [last, children, top] = [api.messages(id).then((all) => all.at(-1)).catch(() => {}), childrenAtWork(id), rootOf(id)];
    for (const [request, asker] of dialogs) if (asker === id) dialogs.delete(request);
    endings.set(id, children.length > 0 && ending);
    // A child's end usually starts its parent's next turn. Where none follows, the parent is no longer on its work.
    const isLeft = () => endings.get(top) && !busy.has(top) && childrenAtWork(top).length === 0;
    if (id !== top) setTimeout(() => isLeft() && idle(top, endings.get(top)), 2000).unref();
    inOrder(async () => {
      const tasks = [...children.map(() => ({})), ...(ending.shells ?? [])];
      const payload = await payloadOf('session.idle', id, { ...ending, message: await last, tasks });
      await run(SETTINGS.event, payload);
      if (payload.child_id) return;
      start(SETTINGS.wake, payload).done.then(({ status, stderr }) => {
        if (status === ${WAKE_STATUS} && stderr.startsWith('needs: ')) speak(id, { text: stderr, synthetic: true });
      });
      await passReplies(id);
    });
  }

  function pass(type, id, properties) {
    if (type.endsWith('.asked')) dialogs.set(properties.id, id);
    else dialogs.delete(properties?.requestID);
    const said = type.endsWith('.asked') && within(PATIENCE_MS, api.messages(id).then(saidIn)).catch(() => {});
    inOrder(async () => {
      const payload = await payloadOf(type, id, properties);
      if (type === 'session.deleted') sessions.delete(id);
      await (type.endsWith('.asked') ? hold({ ...payload, said: await said }) : run(SETTINGS.event, payload));
    });
  }

  /** Each end is recorded by a process that outlives OpenCode, after the event that is on its way. */
  function close(ids = [...sessions]) {
    isClosed = true;
    const script = 'for _ in 1 2 3 4 5 6 7 8 9; do kill -0 "$1" && sleep 1; done; printf %s "$0" | ' + SETTINGS.event;
    const ends = ids.map((session_id) => JSON.stringify({ type: 'dispose', session_id, cwd: directory }));
    const children = ends.map((end) => spawn('/bin/sh', ['-c', script, end, String(lastPid)], { detached: true, stdio: 'ignore' }));
    sessions.clear();
    return Promise.all(children.map((child) => new Promise((end) => child.on('error', end).on('exit', end))));
  }

  let seen;
  const timer = setInterval(() => {
    const times = SETTINGS.folders.map(timeOf).join();
    if (times !== seen) for (const id of sessions) inOrder(() => passReplies(id));
    seen = times;
  }, 500).unref();

  const stop = () => clearInterval(timer);
  const patiently = (ms, promise = queue) => within(isStuck ? 0 : ms, promise);
  return { parents, sessions, busy, topOf, childrenAtWork, tell, pass, idle, patiently, close, stop };
}

/** What the agent said last since the last prompt. */
function saidIn(messages) {
  const turn = messages.slice(messages.findLastIndex(({ info, type }) => (info?.role ?? type) === 'user') + 1);
  const texts = turn.map(({ parts, content }) => (parts ?? content).filter(({ type }) => type === 'text').map(({ text }) => text).join('\\n'));
  return texts.findLast((text) => text.trim()) ?? '';
}

/** A try that comes within a minute is no failure, unless several have failed. */
const isLongWait = ({ next, attempt }) => next > Date.now() + 60000 || attempt >= 5;

function timeOf(folder) {
  try {
    return statSync(folder).mtimeMs;
  } catch {
    return 0;
  }
}
${FOR_VERSION_1}${FOR_VERSION_2}
export default { id: 'needs', server, setup };
`;
}
