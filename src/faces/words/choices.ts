import type { Option } from '../../../schemas/need';
import type { NeedRow } from '../../domain/needs/view';
import { DONE_OPTION, offeredOptions } from '../../domain/rulings/offers';

export interface Choice {
  press: string;
  option: Option;
}

/** Keys that the inbox itself uses on a need, in either case. */
const TAKEN = 'cghjkmopqruvxz@';
/** Digits first. A need may have more options than there are digits. */
const SPARE = '1234567890abdefilw';

export function choicesOf(need: Pick<NeedRow, 'kind' | 'options'>): Choice[] {
  const all = offeredOptions(need);
  const used = new Set<string>(TAKEN);
  const claim = (key: string | undefined): string | undefined => {
    if (key?.length !== 1 || used.has(key.toLowerCase())) return undefined;
    used.add(key.toLowerCase());
    return key;
  };
  const own = all.map((option) => claim(option === DONE_OPTION ? 'd' : option.key));
  // The second option reads best as 2, whatever key the first has.
  const placed = own.map((key, at) => key ?? claim(String(at + 1)));
  return all.map((option, at) => ({
    option,
    press: placed[at] ?? claim([...SPARE].find((key) => !used.has(key))) ?? '',
  }));
}

export function choiceFor(need: NeedRow, pressed: string): Choice | undefined {
  return choicesOf(need).find(({ press }) => press.toLowerCase() === pressed.toLowerCase());
}
