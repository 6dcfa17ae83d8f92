import type { AskChange, Need } from '../../../schemas/need';
import { cut } from '../text/visible';
import { ageOf } from './needs';

const NAMES: Record<string, string> = { decideBy: 'deadline', applyOn: "diff's option" };
const MOST_CHARACTERS = 240;

function quoted(text: string): string {
  return `“${cut(text.replace(/ *\n[ \n]*/g, '; '), MOST_CHARACTERS)}”`;
}

export function fieldName(field: string): string {
  return NAMES[field] ?? field;
}

/** The lines that only one of two texts has. */
export function linesChanged(from: string, to: string): { gone: string[]; come: string[] } {
  const onlyIn = (text: string, other: string): string[] => {
    const others = new Set(other.split('\n'));
    return text === '' ? [] : text.split('\n').filter((line) => !others.has(line));
  };
  return { gone: onlyIn(from, to), come: onlyIn(to, from) };
}

/** The new value is not repeated in full: it is in the ask beside these words. */
function changeWords({ field, from, to }: AskChange): string {
  const name = fieldName(field);
  if (from === to) return `${name}: replaced`;
  if (from === '') return `${name}: added`;
  if (to === '') return `${name}: removed, was ${quoted(from)}`;
  const { gone, come } = linesChanged(from, to);
  if (gone.length === 0) return come.length > 0 ? `${name}: added ${quoted(come.join('\n'))}` : `${name}: reordered`;
  return `${name}: was ${quoted(gone.join('\n'))}${come.length > 0 && to.length <= 32 ? `, now ${quoted(to)}` : ''}`;
}

/** When the ask was amended, and the last change of each field. */
export function amendmentWords(
  { at, count, changes }: NonNullable<Need['amended']>,
  now: number,
): { heading: string; lines: string[] } {
  return {
    heading: `Amended${count > 1 ? ` ${count} times, last` : ''} ${ageOf(at, now)} ago`,
    lines: changes.map((change) => changeWords(change) + (change.at === at ? '' : ` (${ageOf(change.at, now)} ago)`)),
  };
}
