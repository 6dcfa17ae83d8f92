import type { Earlier } from '../../domain/repeats/earlier';
import { describeRuling } from '../../domain/rulings/wording';
import { sentence } from '../../domain/text/words';

/** A sentence for each closed ask that a need repeats. Labels are left out, as the options may differ now. */
export function earlierSentences({ earlier = [] }: { earlier?: Earlier[] }): string[] {
  return earlier.map(({ id, status, ruling }) => {
    const said = describeRuling({ options: [] }, ruling);
    const outcome = status !== 'withdrawn' ? said : `it was withdrawn${ruling ? `, and ${said}` : ''}`;
    return sentence(`Asked before as ${id}: ${outcome}`);
  });
}
