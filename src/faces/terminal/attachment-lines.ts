import type { NeedView } from '../../domain/needs/view';
import type { Display } from './colours';
import { prose } from './layout';

export function attachmentLines(
  { pictures, links }: NeedView,
  { colours, width }: Display,
  howToOpen: string,
): string[] {
  if (pictures.length + links.length === 0) return [];
  return [
    `${colours.bold('Pictures and links')} ${colours.dim(`(${howToOpen})`)}`,
    ...pictures.flatMap(({ name, state }) =>
      state === 'present'
        ? prose(name, width, '  ')
        : prose(`${name} is ${state} on this host`, width, '  ').map(colours.red),
    ),
    ...links.flatMap((link) => prose(link, width, '  ')),
  ];
}
