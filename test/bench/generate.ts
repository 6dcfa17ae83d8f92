import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { needSchema } from '../../schemas/need';
import { rulingSchema } from '../../schemas/ruling';
import { type Session, sessionSchema } from '../../schemas/session';
import type { Context } from '../../src/app/context/context';
import { draftNeed } from '../../src/app/needs/draft-need';
import { newRuling } from '../../src/domain/rulings/decide';
import { encodeRecord } from '../../src/store/codec/records';
import { encodeRuling } from '../../src/store/codec/ruling';
import { sessionName } from '../../src/store/kinds/sessions';
import { proved } from '../../src/store/proof/proof';
import { firstVersion } from '../../src/store/records/update';

/** Makes a record of about 2 KB. */
export const ASK = {
  kind: 'choice',
  title: 'Page by cursor or offset?',
  why: 'The orders list is too long for one reply.',
  options: [
    { key: 'y', label: 'Cursor', consequence: 'Steady speed' },
    { key: 'n', label: 'Offset', consequence: 'Late pages are slow' },
  ],
  recommendation: 'y',
  evidence: { note: 'Timed both ways on a copy of the orders table.\n'.repeat(26) },
};

const OPTIONAL = { level: 'optional', default: 'y', decideBy: '1h' };

/**
 * Fills the store, without fsync, and gives the open ids. The newest `open` needs are open. The `defaulted` before them
 * took their default, which nobody has seen, and the rest are ruled and acknowledged.
 */
export function generate(context: Context, total: number, open: number, end = Date.now(), defaulted = 0): string[] {
  const { store, caller } = context;
  for (const folder of ['needs', 'rulings']) mkdirSync(join(store.root, folder), { recursive: true });
  const start = end - (total + 60) * 60_000;
  const ids: string[] = [];
  for (let n = 0; n < total; n++) {
    const now = start + n * 60_000;
    const isDefaulted = n < total - open && n >= total - open - defaulted;
    const ask = { ...ASK, title: `Page list ${n} by cursor?`, ...(isDefaulted && OPTIONAL) };
    let { need } = draftNeed({ ...context, now: () => now }, ask, {});
    if (n < total - open) {
      const found = { need, rulings: [], unreadableRulings: [] };
      const decision = { kind: 'answer', key: 'y', note: '' } as const;
      const ruling = encodeRuling(
        isDefaulted
          ? newRuling(found, decision, 'default', caller, Date.parse(need.decideBy))
          : newRuling(found, decision, 'person', caller, now + 1000),
      );
      const stored = isDefaulted ? ruling : proved(store, 'rulings', ruling, ruling.at);
      writeFileSync(join(store.root, `rulings/${ruling.id}.yaml`), encodeRecord(stored, rulingSchema, '.yaml'));
      if (!isDefaulted) need = { ...need, seenAt: ruling.at, seenRuling: ruling.id };
    } else ids.push(need.id);
    const record = firstVersion(store, need, { by: 'agent', now });
    writeFileSync(join(store.root, `needs/${need.id}.yaml`), encodeRecord(record, needSchema, '.yaml'));
  }
  return ids;
}

/** Sessions that ended over the last six days, so that none is old enough to be removed. */
export function generateEndedSessions({ store, caller }: Context, total: number): void {
  mkdirSync(join(store.root, 'sessions'), { recursive: true });
  for (let n = 0; n < total; n++) {
    const now = Math.round(Date.now() - 3_600_000 - (n / total) * 6 * 86_400_000);
    const session: Session = {
      id: `ended-${n}`,
      host: store.host,
      agent: 'claude',
      state: 'ended',
      since: new Date(now).toISOString(),
      message: 'The orders list now pages by cursor, and the tests pass. '.repeat(4),
      request: 'Make the orders list page.',
      cwd: caller.cwd,
    };
    const record = encodeRecord(firstVersion(store, session, { by: 'agent', now }), sessionSchema, '.json');
    writeFileSync(join(store.root, `sessions/${sessionName(store.host, session.id)}.json`), record);
  }
}
