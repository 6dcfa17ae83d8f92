import type { NeedRow } from '../needs/view';
import { remarksOf } from '../rulings/remarks';
import type { NeedWithRulings } from '../rulings/state';

type Ask = Pick<NeedRow, 'id' | 'kind' | 'title' | 'why' | 'pane' | 'project' | 'options'>;

/** What a search finds in a row, with no file read. */
export function textsOfAsk({ id, kind, title, why, pane, project = '', options }: Ask): string[] {
  const offered = options.flatMap(({ label, consequence }) => [label, consequence]);
  return [id, kind, title, why, project, pane.host, pane.loc, pane.cwd, ...offered];
}

/** All that a search finds in a need. */
export function textsOfNeed(found: NeedWithRulings): string[] {
  const { need, rulings } = found;
  return [
    ...textsOfAsk(need),
    ...[...rulings, ...remarksOf(found, 'comment')].map(({ note }) => note),
    need.evidence.note,
    ...need.evidence.files.flatMap(({ path, diff }) => [path, diff]),
  ];
}
