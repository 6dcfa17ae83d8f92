import type { Need } from '../../../schemas/need';
import type { Ruling } from '../../../schemas/ruling';
import type { EvidenceState, NeedRow } from '../needs/view';
import { sentence } from '../text/words';

type Said = Pick<Ruling, 'key' | 'note' | 'by'> & { hold?: boolean; outdated?: boolean };

/** Every face words a ruling with this. A default is never worded as somebody's choice. */
export function describeRuling(need: Pick<Need, 'options'>, ruling: Said | null): string {
  if (!ruling) return 'it was ruled elsewhere, and the ruling is not in this store';
  const label = need.options.find((option) => option.key === ruling.key)?.label;
  // The label may have changed with the ask, and is then not what was chosen.
  const choice = label && !ruling.outdated ? `${ruling.key} (${label})` : ruling.key;
  if (ruling.by === 'default') return `nobody ruled by the deadline, so the default ${choice} was taken`;
  const who = ruling.by === 'person' ? 'the person' : 'an agent';
  const note = ruling.note ? `, with the note: ${ruling.note}` : '';
  if (ruling.hold) return `${who} put it on hold${note}`;
  if (ruling.key === '') return `${who} answered: ${ruling.note}`;
  return label ? `${who} chose ${choice}${note}` : `${who} marked it ${choice}${note}`;
}

/** What an asker is told: the outcome, and what follows for its diff. Facts only, as an order can look like injection. */
export function describeOutcome(need: NeedRow & { evidenceState?: EvidenceState }): string {
  const about = `Need ${need.id} ("${need.title}")`;
  if (need.status === 'withdrawn') return `${about} was withdrawn.`;
  if (need.status === 'open') return `${about} is open${need.held ? ': the person has put it on hold' : ''}.`;
  const outcome = sentence(`${about}: ${describeRuling(need, need.ruling)}`);
  if (need.applyOn === '' || !need.ruling) return outcome;
  if (need.ruling.key !== need.applyOn) return `${outcome} Its diff was not chosen.`;
  if (need.evidenceState === 'applied') return `${outcome} Its diff is applied.`;
  if (need.evidenceState === 'stale') return `${outcome} Its diff no longer fits the files.`;
  return `${outcome} \`needs apply ${need.id}\` applies its diff.`;
}
