import { RESUMED_VARIABLE } from '../client';
import { SESSION_VARIABLE } from './names';

/** The plugin's part for OpenCode 1, which calls `server`. */
export const FOR_VERSION_1 = `
const PASSED_ON = /^(session\\.(created|deleted)|(permission|question)\\.(asked|replied|rejected))$/;

async function server({ client, directory }) {
  const session = async (id) => (await client.session.get({ path: { id }, throwOnError: true })).data;
  const retrying = new Set();
  /** The input of each running call, as a permission tells neither a command's folder nor an MCP tool's arguments. */
  const inputs = new Map();
  const needs = connect(directory, {
    session,
    messages: async (id) => (await client.session.messages({ path: { id }, query: { limit: 20 } })).data,
    // An abort leaves its dialogs on the screen.
    async stop(id, requests) {
      await client.session.abort({ path: { id } });
      for (const each of requests)
        await client._client.post(each.startsWith('que') ? { url: '/question/' + each + '/reject' } : { url: '/permission/' + each + '/reply', body: { reply: 'reject' } });
    },
    answer: async (call) => (await client._client.post(call)).response.status,
    // Without its agent and model, a session would go on with the default ones.
    async speak(id, part) {
      const { agent, model } = await session(id);
      const chosen = model && { model: { providerID: model.providerID, modelID: model.id }, variant: model.variant };
      const body = { agent, ...chosen, parts: [{ type: 'text', ...part }] };
      await client.session.promptAsync({ path: { id }, body, throwOnError: true });
    },
  });
  // A session that is opened again fires no event until its next prompt.
  const resumed = process.env.${RESUMED_VARIABLE};
  process.env.${RESUMED_VARIABLE} = '';
  if (resumed) setTimeout(() => needs.pass('session.created', resumed)).unref();

  return {
    async event({ event: { type, properties } }) {
      const id = properties?.sessionID ?? properties?.info?.id;
      if (type === 'session.status') needs.busy[properties.status.type === 'idle' ? 'delete' : 'add'](id);
      if (properties?.status?.type === 'retry' && isLongWait(properties.status)) needs.pass('session.retry', id, properties.status);
      if (/^(retry|busy)$/.test(properties?.status?.type)) retrying[properties.status.type === 'retry' ? 'add' : 'delete'](id);
      if (type === 'session.created') needs.parents.set(id, properties.info.parentID);
      // A turn that ends while it waits to try again was interrupted, which its last message does not show.
      if (type === 'session.idle') needs.idle(id, retrying.delete(id) ? { outcome: 'interrupted' } : {});
      if (PASSED_ON.test(type)) needs.pass(type, id, { ...properties, input: inputs.get(id)?.[properties.tool?.callID] });
      if (type === 'session.idle') inputs.delete(id);
    },
    async 'chat.message'({ sessionID }, { message, parts }) {
      // A child in the background is at work before it says so, and its parent's turn can end in between.
      if (needs.parents.get(sessionID)) needs.busy.add(sessionID);
      const given = parts.map(({ type, text, synthetic }) => ({ type, text, synthetic }));
      const text = await needs.tell('chat.message', sessionID, { parts: given });
      const id = (parts.at(-1)?.id ?? message.id.replace('msg', 'prt')) + 'n';
      if (text) parts.push({ id, sessionID, messageID: message.id, type: 'text', text, synthetic: true });
    },
    async 'tool.execute.before'({ sessionID, tool, callID }, { args }) {
      if (/^bash$|_/.test(tool) && tool !== 'apply_patch') inputs.set(sessionID, Object.assign(inputs.get(sessionID) ?? {}, { [callID]: args }));
      return needs.pass('tool.execute.before', sessionID, { tool, input: args });
    },
    async 'tool.execute.after'({ sessionID, tool, args }, result) {
      if (!result) return;
      const { content, isError } = result;
      const texts = content?.filter(({ type }) => type === 'text');
      const text = await needs.tell('tool.execute.after', sessionID, { tool, input: args, result: { content: texts, isError } });
      if (text && content) content.push({ type: 'text', text });
      else if (text) result.output += '\\n\\n' + text;
    },
    async 'shell.env'({ sessionID }, { env }) {
      if (sessionID) Object.assign(env, SETTINGS.shell, { ${SESSION_VARIABLE}: await needs.topOf(sessionID) });
    },
    async dispose() {
      needs.stop();
      await needs.patiently(PATIENCE_MS);
      await needs.patiently(PATIENCE_MS, needs.close());
    },
  };
}
`;
