import { type Context, isStoreMissing } from '../../app/context/context';
import type { Defaults } from '../../app/needs/defaults';
import type { Listing } from '../../app/needs/list';
import { describeUnreadable } from '../../domain/errors';
import type { NeedView } from '../../domain/needs/view';
import { describeOutcome } from '../../domain/rulings/wording';
import { visible, visibleLines } from '../terminal/text';
import type { Cli } from './cli';

/** Says what we could not look at, so that a short answer is never taken for a whole one. */
export function tellGaps(cli: Cli, { store }: Context, { unreadable = [], storeMissing }: Partial<Listing>): void {
  if (storeMissing) cli.say(`The store ${store.root} is missing. The first write creates it.`);
  cli.say(...unreadable.map(describeUnreadable));
}

export function reportOutcome(cli: Cli, view: NeedView, text = describeOutcome(view)): void {
  cli.report(view, () => visibleLines(text));
}

export function takenLines(taken: Defaults['taken']): string[] {
  return taken.map(({ id, key, title }) => visible(`${id} took its default ${key}: ${title}`));
}

/** For an answer that looks the same in a missing store as in an empty one. */
export function tellIfMissing(cli: Cli, context: Context): void {
  if (isStoreMissing(context)) tellGaps(cli, context, { storeMissing: true });
}

export function disputeLine(id: string): string {
  return `${id} has opposite rulings from two hosts, and is open again. \`needs show ${id}\` shows both.`;
}

/** What keeps the person's word from its asker. */
export function tellObstacles(cli: Cli, { notSent, notTrusted, notWoken }: NeedView): void {
  cli.say(...[notSent, notTrusted, notWoken].flatMap((text) => (text ? visible(text) : [])));
}
