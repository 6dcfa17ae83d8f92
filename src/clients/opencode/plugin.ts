import { PLUGIN_VARIABLE } from '../../system/state/reply-queue';
import { SETTINGS_START } from '../common/setup-parts';
import { CHANNEL, SESSION_VARIABLE, WAKE_STATUS } from './names';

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

/** The plugin runs inside OpenCode. It passes events on in order, and makes the calls that `needs` asks for. */
export function pluginModule(settings: PluginSettings): string {
  return `${PLUGIN_HEADER} It passes events to \`needs\`, and makes the calls that \`needs\` asks for.
import { spawn } from 'node:child_process';
import { statSync } from 'node:fs';
import { createInterface } from 'node:readline';

${SETTINGS_START}${JSON.stringify(settings)};
const PASSED_ON = /^(session\\.(created|idle|deleted)|(permission|question)\\.(asked|replied|rejected))$/;
const TIMEOUT_MS = 30000;

/** Starts one of the commands. Whatever becomes of it, OpenCode goes on. */
function start(command, input, options) {
  const env = { ...process.env, ${PLUGIN_VARIABLE}: '1' };
  const child = spawn('/bin/sh', ['-c', 'exec ' + command], { env, ...options });
  const result = { stdout: '', stderr: '' };
  for (const name in result) child[name].setEncoding('utf8').on('data', (text) => (result[name] += text));
  child.stdin.on('error', () => {}).end(JSON.stringify(input));
  const done = new Promise((end) => child.on('error', () => end(result)).on('close', (status) => end({ ...result, status })));
  return { child, done };
}

async function run(command, input) {
  return JSON.parse((await start(command, input, { timeout: TIMEOUT_MS }).done).stdout || '{}');
}

export const Needs = async ({ client, directory }) => {
  const parents = new Map();
  const sessions = new Set();
  const busy = new Set();
  let queue = Promise.resolve();
  const inOrder = (step) => (queue = queue.then(step).catch(() => {}));

  async function topOf(id) {
    if (!parents.has(id)) {
      const { data } = await client.session.get({ path: { id } }).catch(() => ({}));
      if (data) parents.set(id, data.parentID);
    }
    return parents.get(id) ? topOf(parents.get(id)) : id;
  }

  async function payloadOf(type, id, properties) {
    const session_id = await topOf(id);
    sessions.add(session_id);
    return { type, session_id, child_id: id === session_id ? undefined : id, cwd: directory, properties };
  }

  /** It gives the text that \`needs\` has for the model, if any. */
  function tell(type, id, properties) {
    const is_busy = busy.has(id);
    return inOrder(async () => (await run(SETTINGS.event, { ...(await payloadOf(type, id, properties)), is_busy })).context);
  }

  /** The hook says when the dialog is recorded, and later what call answers it. */
  function hold(payload) {
    const { child, done } = start(SETTINGS.event, { ...payload, has_channel: true }, { stdio: Array(${CHANNEL + 1}).fill('pipe') });
    const channel = child.stdio[${CHANNEL}];
    return new Promise((recorded) => {
      done.then(recorded);
      setTimeout(recorded, TIMEOUT_MS).unref();
      createInterface({ input: channel }).on('error', () => {}).on('line', async (line) => {
        const call = JSON.parse(line);
        if (!call.url) return recorded();
        inOrder(() => done);
        try {
          channel.end(String((await client._client.post(call)).response.status));
        } catch (error) {
          channel.end(String(error));
        }
      });
    });
  }

  /** Starts a turn, with the agent and model that the session has. It gives the reason where that failed. */
  async function speak(id, part) {
    try {
      const { agent, model } = (await client.session.get({ path: { id }, throwOnError: true })).data;
      const chosen = model && { model: { providerID: model.providerID, modelID: model.id }, variant: model.variant };
      const body = { agent, ...chosen, parts: [{ type: 'text', ...part }] };
      await client.session.promptAsync({ path: { id }, body, throwOnError: true });
      return '';
    } catch (error) {
      return 'OpenCode did not take it: ' + (error.message ?? JSON.stringify(error));
    }
  }

  async function passReplies(session_id) {
    const { ids, text } = sessions.has(session_id) ? await run(SETTINGS.reply, { session_id }) : {};
    if (ids?.length) await run(SETTINGS.reply, { session_id, ids, failure: await speak(session_id, { text }) });
  }

  async function take(type, id, properties) {
    const payload = await payloadOf(type, id, properties);
    if (type.endsWith('.asked')) return hold(payload);
    if (type === 'session.deleted') sessions.delete(id);
    if (type !== 'session.idle') return run(SETTINGS.event, payload);
    const { data } = await client.session.messages({ path: { id }, query: { limit: 1 } }).catch(() => ({}));
    await run(SETTINGS.event, { ...payload, properties: { message: data?.at(-1) } });
    start(SETTINGS.wake, payload).done.then(({ status, stderr }) => {
      if (status === ${WAKE_STATUS} && stderr.startsWith('needs: ')) speak(id, { text: stderr, synthetic: true });
    });
    await passReplies(payload.session_id);
  }

  let seen;
  const timer = setInterval(() => {
    const times = SETTINGS.folders.map(timeOf).join();
    if (times !== seen) for (const id of sessions) if (!busy.has(id)) inOrder(() => passReplies(id));
    seen = times;
  }, 500).unref();

  return {
    async event({ event: { type, properties } }) {
      const id = properties?.sessionID ?? properties?.info?.id;
      if (type === 'session.status') busy[properties.status.type === 'idle' ? 'delete' : 'add'](id);
      if (type === 'session.created') parents.set(id, properties.info.parentID);
      if (PASSED_ON.test(type)) inOrder(() => take(type, id, properties));
    },
    async 'chat.message'({ sessionID }, { message, parts }) {
      const text = await tell('chat.message', sessionID, { parts: parts.filter(({ type }) => type === 'text') });
      const id = (parts.at(-1)?.id ?? message.id.replace('msg', 'prt')) + 'n';
      if (text) parts.push({ id, sessionID, messageID: message.id, type: 'text', text, synthetic: true });
    },
    async 'tool.execute.after'({ sessionID, tool }, result) {
      if (!result) return;
      const { content, isError } = result;
      const texts = content?.filter(({ type }) => type === 'text');
      const text = await tell('tool.execute.after', sessionID, { tool, result: { content: texts, isError } });
      if (text && content) content.push({ type: 'text', text });
      else if (text) result.output += '\\n\\n' + text;
    },
    async 'shell.env'({ sessionID }, { env }) {
      if (sessionID) Object.assign(env, SETTINGS.shell, { ${SESSION_VARIABLE}: await topOf(sessionID) });
    },
    async dispose() {
      clearInterval(timer);
      await queue;
      await Promise.all([...sessions].map((session_id) => run(SETTINGS.event, { type: 'dispose', session_id, cwd: directory })));
      sessions.clear();
    },
  };
};

function timeOf(folder) {
  try {
    return statSync(folder).mtimeMs;
  } catch {
    return 0;
  }
}
`;
}
