import type { NeedView } from '../../domain/needs/view';
import { changeWords } from '../words/changes';
import { ageOf } from '../words/needs';
import type { Display } from './colours';
import { prose } from './layout';

export function amendmentLines({ amended }: NeedView, { colours, width, now }: Display): string[] {
  if (!amended) return [];
  const times = amended.count > 1 ? ` ${amended.count} times, last` : '';
  const changes = amended.changes.map(
    (change) => changeWords(change) + (change.at === amended.at ? '' : ` (${ageOf(change.at, now)} ago)`),
  );
  return [
    colours.bold(colours.yellow(`Amended${times} ${ageOf(amended.at, now)} ago`)),
    ...changes.flatMap((text) => prose(text, width, '  ').map(colours.yellow)),
  ];
}
