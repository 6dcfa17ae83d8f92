import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dialogIdOf } from '../../src/domain/dialogs/content';
import { HOUR, iso, MINUTE } from '../../src/domain/time';
import { sessionName } from '../../src/store/kinds/sessions';
import { firstVersion } from '../../src/store/records/update';
import { preloading } from './records';

function put(store, folder, name, content, now): string {
  const file = join(store.root, folder, `${name}.json`);
  mkdirSync(join(store.root, folder), { recursive: true });
  writeFileSync(file, JSON.stringify(firstVersion(store, content, { by: 'agent', now })));
  return file;
}

/** Writes a session in place, by default one that ended two hours ago. It gives the file. */
export function putSession(store, id: string, fields = {}): string {
  const since = iso(Date.now() - 2 * HOUR);
  const session = { id, host: store.host, agent: 'other', state: 'ended', since, cwd: '/srv/shop', ...fields };
  return put(store, 'sessions', sessionName(session.host, id), session, Date.parse(session.since));
}

/** So many answered dialogs and as many delivered replies, a minute apart. It gives their ids, newest first. */
export function putAnswers(store, count: number): string[] {
  const { host } = store;
  const start = Date.now() - HOUR;
  return Array.from({ length: count }, (_, n) => {
    const now = start - 2 * n * MINUTE;
    const content = { type: 'permission', tool: 'Bash', cwd: '/srv/shop', command: `make target-${n}` };
    const asked = { host, sessionId: `ended-${n}`, since: iso(now), nonce: `${n}`, content };
    const outcome = { by: 'inbox', at: iso(now), answer: { decision: 'allow', note: '' } };
    const dialog = { id: dialogIdOf(asked as never), ...asked, outcome };
    const [id, at] = [`r-${n.toString(16).padStart(12, '0')}`, iso(now - MINUTE)];
    put(store, 'dialogs', dialog.id, dialog, now);
    put(
      store,
      'replies',
      id,
      { id, host, sessionId: `ended-${n}`, from: host, at, text: 'Go on.', deliveredAt: at },
      now,
    );
    return [dialog.id, id];
  }).flat();
}

/** Runs a command, and tells how often it opened a record of one folder of the store, and listed that folder. */
export function readsOf(box, folder: string, args: string[], options = {}) {
  const env = { NODE_OPTIONS: preloading('count-reads.cjs'), READS_LOG: join(box.home, 'reads') };
  box.ok(args, { ...options, env });
  const lines = readFileSync(env.READS_LOG, 'utf8').split('\n');
  const path = join(box.store, folder);
  return {
    opened: lines.filter((line) => line.startsWith(`openSync ${path}/`) && !line.endsWith('.tmp')).length,
    listed: lines.filter((line) => line === `readdirSync ${path}`).length,
  };
}
