import type { AskChange } from '../../../schemas/need';

const NAMES: Record<string, string> = { decideBy: 'deadline', applyOn: "diff's option" };
const MOST_CHARACTERS = 240;

function quoted(text: string): string {
  const letters = [...text.replace(/\s*\n\s*/g, '; ')];
  return `“${letters.slice(0, MOST_CHARACTERS).join('')}${letters.length > MOST_CHARACTERS ? '…' : ''}”`;
}

/** The new value is not repeated in full: it is in the ask beside these words. */
export function changeWords({ field, from, to }: AskChange): string {
  const name = NAMES[field] ?? field;
  if (from === to) return `${name}: replaced`;
  if (from === '') return `${name}: added`;
  if (to === '') return `${name}: removed, was ${quoted(from)}`;
  const [before, after] = [from.split('\n'), to.split('\n')];
  const [gone, come] = [before.filter((line) => !after.includes(line)), after.filter((line) => !before.includes(line))];
  if (gone.length === 0) return come.length > 0 ? `${name}: added ${quoted(come.join('\n'))}` : `${name}: reordered`;
  return `${name}: was ${quoted(gone.join('\n'))}${come.length > 0 && to.length <= 32 ? `, now ${quoted(to)}` : ''}`;
}
