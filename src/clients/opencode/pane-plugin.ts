import { RESUMED_VARIABLE } from '../client';
import { RPC } from './names';
import { PLUGIN_HEADER } from './plugin';

/** The server of OpenCode 2 knows nothing of its panes. This plugin runs in each, and tells ours which sessions it shows. */
export const PANE_PLUGIN = `${PLUGIN_HEADER} It tells ../needs.js which sessions this pane shows.
import { hostname } from 'node:os';

const SHOWN = (globalThis.needsShown ??= new Set());

function setup({ client, data, ui }) {
  const needs = client.rpc(${RPC});
  const { TMUX = '', TMUX_PANE = '' } = process.env;
  const untold = new Map([...SHOWN].map((id) => [id, {}]));
  const optionsFor = (id) => ({ location: data.session.get(id)?.location, signal: AbortSignal.timeout(2000) });
  const tell = (id, more) => needs.shown({ id, host: hostname(), pid: process.pid, env: { TMUX, TMUX_PANE }, ...more }, optionsFor(id));
  let current;

  function look() {
    const { sessionID } = ui.router.current();
    const id = sessionID && data.session.get(sessionID) && data.session.root(sessionID);
    if (id && id !== current) SHOWN.add(id), untold.set(id, { ...(process.env.${RESUMED_VARIABLE} === id && { isReconnected: true }), ...untold.get(id) });
    current = id;
    for (const [each, more] of untold) {
      untold.delete(each);
      tell(each, more).catch(() => setTimeout(() => untold.set(each, more), 2000).unref());
    }
  }

  async function answer(call) {
    const made = client.session.form[call.answer ? 'reply' : 'cancel'](call);
    const status = await made.then(() => 200, (error) => (/^Form(NotFound|AlreadySettled)/.test(error._tag) ? 404 : String(error.message)));
    await needs.answered({ id: call.formID, status }, optionsFor(call.sessionID));
  }

  const timer = setInterval(look, 250);
  const unlisten = data.listen(({ details }) => {
    if (details.type === 'server.connected') for (const id of SHOWN) untold.set(id, { isReconnected: true });
    if (details.type === 'rpc.needs.answer') answer(JSON.parse(details.data.call)).catch(() => {});
    look();
  });
  return async () => {
    clearInterval(timer);
    unlisten();
    await Promise.allSettled([...SHOWN].map((id) => tell(id, { isQuitting: true })));
  };
}

export default { id: 'needs-pane', setup };
`;
