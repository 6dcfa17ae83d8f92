import type { Ruling } from '../../../schemas/ruling';
import type { Caller } from '../caller';
import { fingerprint } from '../hash';
import { firstIdOf } from '../needs/ids';
import { timeAfter } from '../time';
import type { NeedWithRulings } from './state';
import { ruledAskOf } from './state';

// A remark is stored in rulings/, as a hold on a form of the ask that never existed. Release 1.0 therefore carries it,
// never puts it in force, and takes no default on a need that has one of the person's.

export type RemarkType = NonNullable<Ruling['type']>;
export type RemarkContent = Partial<Ruling> & { type: RemarkType };

export function isRemark({ type }: Ruling): boolean {
  return type !== undefined;
}

export function remarksOf({ remarks = [] }: NeedWithRulings, type: RemarkType): Ruling[] {
  return remarks.filter((remark) => remark.type === type);
}

export function newRemark(found: NeedWithRulings, said: RemarkContent, caller: Caller, now: number): Ruling {
  const { need, remarks = [], unverified = [] } = found;
  const isPersons = caller.role === 'person';
  const replaced = isPersons ? unverified.filter(({ type }) => type === said.type).map(({ id }) => id) : [];
  const content = {
    need: firstIdOf(need),
    needCreatedAt: need.createdAt,
    digest: said.type,
    key: '',
    note: '',
    hold: true,
    by: caller.role,
    at: timeAfter(
      now,
      remarks.map(({ at }) => at),
    ),
    host: caller.host,
    sessionId: caller.role === 'agent' ? caller.sessionId : '',
    ...said,
    ...(replaced.length > 0 && { inSight: [...(said.inSight ?? []), ...replaced] }),
    ...(isPersons && said.type === 'comment' && { ask: ruledAskOf(need) }),
  };
  return { id: `${content.need}-${fingerprint(content, 12)}`, ...content };
}
