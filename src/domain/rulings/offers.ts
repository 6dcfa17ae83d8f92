import { KINDS, type Option } from '../../../schemas/need';
import type { NeedRow } from '../needs/view';

export const DONE = 'done';
export const DONE_OPTION: Option = { key: DONE, label: 'Done', consequence: 'You have taken the step' };

export function acceptsDone({ kind }: Pick<NeedRow, 'kind'>): boolean {
  return kind === 'credential';
}

export function offeredOptions(need: Pick<NeedRow, 'kind' | 'options'>): Option[] {
  const hasDone = need.options.some(({ key }) => key.toLowerCase() === DONE);
  return acceptsDone(need) && !hasDone ? [...need.options, DONE_OPTION] : need.options;
}

export function needsConfirmation({ kind }: Pick<NeedRow, 'kind'>): boolean {
  return kind === 'spend' || kind === 'irreversible' || !KINDS.includes(kind);
}

/** The person may overrule a default without undoing it first. */
export function personMayRule(status: NeedRow['status']): boolean {
  return status === 'open' || status === 'defaulted';
}
