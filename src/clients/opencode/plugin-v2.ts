import { OWNERS_VARIABLE, PANE_VARIABLE, RPC } from './names';

/**
 * The plugin's part for OpenCode 2, which calls `setup`. It runs in a server that all panes share, once for each
 * folder, and gives events the names that they have in OpenCode 1.
 */
export const FOR_VERSION_2 = `
/** OpenCode unloads the plugin after a change or an idle hour, while its sessions go on. So this outlasts it. */
const FOLDERS = (globalThis.needsFolders ??= new Map());
const IS_STANDALONE = process.argv.includes('--stdio');

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** A plugin has no call for forms. The background service has, and publishes its address for clients. */
async function answerByService({ sessionID, formID, answer }) {
  const file = (process.env.XDG_STATE_HOME ?? homedir() + '/.local/state') + '/opencode/service.json';
  const { url, pid, password } = JSON.parse(readFileSync(file, 'utf8'));
  if (pid !== process.pid) throw new Error('this server is not the background service');
  const headers = { authorization: 'Basic ' + btoa('opencode:' + password), 'content-type': 'application/json' };
  const [end, request] = answer ? ['/reply', { method: 'POST', body: JSON.stringify({ answer }) }] : ['', { method: 'DELETE' }];
  const { ok, status } = await fetch(url + '/api/session/' + sessionID + '/form/' + formID + end, { headers, ...request });
  return ok ? 200 : status === 409 ? 404 : status;
}

async function setup({ location: { directory }, session, permission, tool, shell, event, rpc }) {
  const earlier = FOLDERS.get(directory);
  earlier?.unload();
  const { panes = new Map(), here = new Set() } = earlier ?? {};
  const [calls, shells, answering] = [new Map(), new Map(), new Map()];
  const add = (sessionID, text) => text && session.synthetic({ sessionID, text, resume: false }).catch(() => {});

  const needs = connect(directory, {
    session: (sessionID) => session.get({ sessionID }),
    messages: async (sessionID) => (await session.context({ sessionID })).filter(({ type }) => /^(user|assistant)$/.test(type)),
    stop: (sessionID) => session.interrupt({ sessionID }),
    envOf: (id) => ({ TMUX: '', TMUX_PANE: '', ...panes.get(id)?.at(-1)?.env, ${PANE_VARIABLE}: '1' }),
    async speak(sessionID, { text, synthetic }) {
      if (!synthetic) return session.prompt({ sessionID, text });
      // No hook fires for this kind of message.
      const more = await needs.tell('chat.message', sessionID, { parts: [] });
      await session.synthetic({ sessionID, text: [text, more].filter(Boolean).join('\\n') });
    },
    async answer({ body }, { id, sessionID, fields }) {
      if (!fields) {
        if (!(await permission.list({ sessionID })).some((open) => open.id === id)) return 404;
        return permission.reply({ sessionID, requestID: id, decision: body.reply, message: body.message }).then(() => 200);
      }
      const values = body && fields.map(({ key, type }, at) => [key, type === 'multiselect' ? body.answers[at] : body.answers[at][0]]);
      const call = { sessionID, formID: id, answer: values && Object.fromEntries(values) };
      if (!IS_STANDALONE) return answerByService(call);
      // Only its own pane can call a standalone server.
      return new Promise((done, failed) => {
        answering.set(id, done);
        events.emit('answer', { call: JSON.stringify(call) }).catch(failed);
      });
    },
  }, earlier?.needs);
  const { busy, parents, sessions } = needs;

  const { events } = await rpc.register(${RPC}, {
    async shown({ id, host, isReconnected, ...pane }) {
      if (host !== hostname()) return {};
      panes.set(id, [...(panes.get(id) ?? []).filter(({ pid }) => pid !== pane.pid), pane]);
      // After a restart of the service, the session's record still names the old process.
      if (isReconnected && !here.has(id)) here.add(id), needs.idle(id);
      return {};
    },
    answered: async ({ id, status }) => (answering.get(id)?.(status), answering.delete(id), {}),
  });

  /** Quitting its last pane ends a session, unless it still works. A pane that was killed leaves it in the service. */
  const timer = setInterval(() => {
    for (const [id, all] of panes) {
      const left = all.filter(({ pid }) => isAlive(pid));
      if (left.length > 0) panes.set(id, left);
      else panes.delete(id);
      const isAtRest = sessions.has(id) && !busy.has(id) && needs.childrenAtWork(id).length === 0;
      if (left.length === 0 && all.at(-1).isQuitting && isAtRest) needs.pass('session.deleted', id);
    }
  }, 500).unref();
  // A session that a pane still shows has not ended with the service.
  const atExit = () => needs.close([...sessions].filter((id) => IS_STANDALONE || !panes.has(id)));
  process.on('exit', atExit);
  const unload = () => (needs.stop(), clearInterval(timer), process.off('exit', atExit));
  FOLDERS.set(directory, { needs, panes, here, unload });

  await session.hook('prompt', async ({ sessionID, prompt, metadata }) => {
    const parts = [{ type: 'text', text: prompt.text, synthetic: Boolean(metadata?.schedule ?? metadata?.source) }];
    const told = needs.tell('chat.message', sessionID, { parts });
    here.add(sessionID);
    busy.add(sessionID);
    await add(sessionID, await told);
  });
  await session.hook('experimental.idle', ({ sessionID, background }) => {
    shells.set(sessionID, background.filter((job) => job.kind === 'shell' && job.sessionID === sessionID));
  });
  // The calls that a script makes have the id of the script's own call. Another session's call may have it too.
  await tool.hook('execute.before', (call) => {
    if (!calls.has(call.sessionID + call.id)) calls.set(call.sessionID + call.id, call);
    needs.pass('tool.execute.before', call.sessionID, { tool: call.tool, input: call.input });
  });
  await tool.hook('execute.after', async ({ sessionID, tool, input, result }) => {
    const content = result?.content?.filter?.(({ type }) => type === 'text');
    await add(sessionID, await needs.tell('tool.execute.after', sessionID, { tool, input, result: { content, isError: !result } }));
  });
  await shell.hook('create.before', async ({ env }) => {
    const owners = await Promise.all([...busy].map(async (id) => id + '=' + (await needs.topOf(id))));
    Object.assign(env, SETTINGS.shell, { ${OWNERS_VARIABLE}: owners.join(' ') });
  });

  async function take({ type, location, data }) {
    const id = data.sessionID ?? data.form?.sessionID;
    // Every folder's events come here, and some name no folder. A session can move to another.
    if (id && location) here[location.directory === directory ? 'add' : 'delete'](id);
    if (!here.has(id)) return void (sessions.delete(id), busy.delete(id));
    if (type === 'session.created') parents.set(id, data.parentID);
    if (type === 'session.deleted' || type === 'permission.replied') needs.pass(type, id, data);
    if (type === 'permission.asked') needs.pass(type, id, { ...data, input: calls.get(id + data.source?.id)?.input });
    if (/^session\\.tool\\.(success|failed)$/.test(type)) calls.delete(id + data.id);
    if (type === 'session.retry.scheduled' && isLongWait({ ...data, next: data.at })) needs.pass('session.retry', id, { message: data.error?.message, next: data.at });
    if (type === 'form.created') {
      // An MCP server's form names no session. It counts as a child of one that may have called that server, or else as its own.
      if (id === 'global') parents.set(data.form.id, [...busy].at(-1) ?? [...sessions].at(-1));
      needs.pass('question.asked', id === 'global' ? data.form.id : id, data.form);
    }
    if (type === 'form.replied' || type === 'form.cancelled') {
      needs.pass('question.replied', id === 'global' ? data.id : id, { requestID: data.id });
      if (id === 'global') needs.pass('session.deleted', data.id);
    }
    // A turn that no prompt started, as after a child's notice. A compaction has no steps, and is no turn.
    if (type === 'session.step.started' && !busy.has(id)) busy.add(id), needs.pass(type, id);
    const [, outcome] = /^session\\.execution\\.(succeeded|failed|interrupted)$/.exec(type) ?? [];
    if (outcome && busy.delete(id)) needs.idle(id, { outcome, error: data.error, shells: shells.get(id) });
    if (outcome) shells.delete(id);
  }
  (async () => {
    for await (const each of event.subscribe()) take(each).catch(() => {});
  })().catch(() => {});

  // A standalone server is killed 3 s after it was asked to stop.
  return () => needs.patiently(1500).then(() => {});
}
`;
