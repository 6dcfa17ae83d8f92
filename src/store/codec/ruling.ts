import { type RulingRecord, rulingSchema } from '../../../schemas/ruling';
import { fingerprint } from '../../domain/hash';
import type { Act, NewRuling, Ruling, UnknownRemark } from '../../domain/rulings/ruling';
import { whyNotUnderstood } from '../../domain/shape/validate';

// The one place that knows how each kind of ruling is stored. Ids and signatures are made from the stored form, so it
// cannot change. A record that has been stored is never written again from its decoded form, which leaves out any
// field that a later release added.

/** A record with the fields of several kinds is read as the first that fits, and its other fields have no effect. */
function actIn(record: RulingRecord): Act | UnknownRemark {
  const { type, key, hold, partOf, only, left = [], until, warningMs, unreached } = record;
  if (type === 'comment') return { kind: 'comment' };
  if (type === 'snooze') return { kind: 'snooze', until, warningMs };
  if (type !== undefined) return { kind: 'unknown', name: type };
  if (record.withdraws) return { kind: 'withdrawal' };
  if (record.releases) return { kind: 'release', warningMs };
  if (only && (partOf || !hold)) return { kind: 'part', key: partOf || key, only, left };
  return hold ? { kind: 'hold' } : { kind: 'answer', key, unreached };
}

export function decodeRuling(record: RulingRecord): Ruling {
  const { id, need, needCreatedAt, note, by, at, host, sessionId, inSight, ask } = record;
  const digest = record.type === undefined ? record.digest : (record.of ?? '');
  const common = { id, need, needCreatedAt, digest, note, by, at, host, sessionId, inSight, ask };
  return { ...common, ...actIn(record), notUnderstood: whyNotUnderstood(rulingSchema, record) };
}

function recordOf(ruling: NewRuling): Omit<RulingRecord, 'id'> {
  const { need, needCreatedAt, digest, note, by, at, host, sessionId, inSight, ask } = ruling;
  const hold = { need, needCreatedAt, digest, key: '', note, hold: true, by, at, host, sessionId, inSight, ask };
  switch (ruling.kind) {
    case 'answer':
      return { ...hold, key: ruling.key, hold: false, unreached: ruling.unreached };
    case 'part':
      return { ...hold, partOf: ruling.key, only: ruling.only, left: ruling.left };
    case 'hold':
      return hold;
    case 'release':
      return { ...hold, releases: true, warningMs: ruling.warningMs };
    case 'withdrawal':
      return { ...hold, withdraws: true };
    case 'comment':
      return { ...hold, type: 'comment', digest: 'comment', of: digest };
    case 'snooze': {
      const { until, warningMs } = ruling;
      return { ...hold, type: 'snooze', digest: 'snooze', of: digest, until, warningMs };
    }
  }
}

/** The end of a ruling's id. For a part, it is computed as if the record chose the option. */
function hashOf({ id: _id, proof: _proof, partOf, ...content }: Partial<RulingRecord>): string {
  return fingerprint(content.only && partOf ? { ...content, key: partOf, hold: false } : content, 12);
}

export function encodeRuling(ruling: NewRuling): RulingRecord {
  const record = recordOf(ruling);
  return { id: `${ruling.need}-${hashOf(record)}`, ...record } as RulingRecord;
}

/** False for a record that was edited, or had its proof taken off. A merge then prefers the other version. */
export function hasOwnId(record: RulingRecord): boolean {
  return record.id.endsWith(hashOf(record)) && (record.proof !== undefined || record.ask === undefined);
}
