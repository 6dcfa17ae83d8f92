import { rowOf } from '../../domain/needs/view';
import type { NeedWithRulings } from '../../domain/rulings/state';
import { describeOutcome } from '../../domain/rulings/wording';
import { withLock } from '../../store/files/lock';
import { NEEDS } from '../../store/kinds/needs';
import { NeedReader } from '../../store/records/need-reader';
import type { Context } from '../context/context';
import { acknowledgementOf } from '../needs/ack';
import { updateNeed } from '../needs/update-need';
import { hasNews, needsOfSession } from './own-needs';

/** Claude Code takes 10,000 characters from a hook. What does not fit comes with the next event. */
const MOST_CHARACTERS = 9000;
const MOST_FOR_ONE = 4000;

export function newsOf(found: NeedWithRulings, now: number): string {
  const row = rowOf(found, now);
  const text = row.held ? `${describeOutcome(row)} That takes back the earlier ruling.` : describeOutcome(row);
  return text.length <= MOST_FOR_ONE
    ? text
    : `${text.slice(0, MOST_FOR_ONE)}… (cut; \`needs show ${row.id}\` has all of it)`;
}

function whatFits(news: NeedWithRulings[], now: number): { found: NeedWithRulings; text: string }[] {
  let room = MOST_CHARACTERS;
  return news
    .map((found) => ({ found, text: newsOf(found, now) }))
    .filter(({ text }) => {
      room -= text.length + 1;
      return room >= 0;
    });
}

/**
 * Hands a session its unseen rulings, and marks them seen once `tell` has returned. Under the lock, so that two
 * hooks which run side by side tell each ruling once. It gives whether there was anything to tell.
 */
export function deliverRulings(context: Context, sessionId: string, tell: (news: string[]) => void): boolean {
  const listed = new NeedReader(context.store);
  const unseen = needsOfSession(context, sessionId, listed).filter(hasNews);
  if (unseen.length === 0) return false;
  return withLock(context.store, NEEDS.folder, (locked) => {
    const needReader = new NeedReader(locked, listed);
    // Only a need can have changed meanwhile, and a ruling that has come since is simply the next news.
    const current = unseen.map((found) => ({
      ...found,
      need: needReader.needs.read(found.need.id).record ?? found.need,
    }));
    const news = whatFits(
      current.filter((found, at) => found.need.seenAt === unseen[at]?.need.seenAt && hasNews(found)),
      context.now(),
    );
    if (news.length > 0) tell(news.map(({ text }) => text));
    for (const { found } of news) updateNeed(context, needReader, found, acknowledgementOf(context, found) ?? {});
    return news.length > 0;
  });
}
