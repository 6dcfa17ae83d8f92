import type { Option } from '../../../schemas/need';
import { clipped } from '../text/clipped';

/** What to show for a key that is none. The nearest spelling is never suggested: for `reject` it may be `y`. */
export function listOfOptions(options: readonly Pick<Option, 'key' | 'label'>[]): string {
  return options.map(({ key, label }) => (label ? `${key} (${clipped(label)})` : key)).join(', ');
}
