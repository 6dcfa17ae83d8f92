import type { NeedView } from '../../domain/needs/view';
import { amendmentWords } from '../words/changes';
import type { Display } from './colours';
import { prose } from './layout';

export function amendmentLines({ amended }: NeedView, { colours, width, now }: Display): string[] {
  if (!amended) return [];
  const { heading, lines } = amendmentWords(amended, now);
  return [
    colours.bold(colours.yellow(heading)),
    ...lines.flatMap((text) => prose(text, width, '  ').map(colours.yellow)),
  ];
}
