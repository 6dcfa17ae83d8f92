import type { NeedView } from '../../domain/needs/view';
import type { Comment } from '../../domain/rulings/comments';
import { ageOf } from '../words/needs';
import type { Display } from './colours';
import { prose } from './layout';

/** Text is indented below its author, so that no comment can pass for the start of another. */
export function commentLines(comments: Comment[], { colours, width, now }: Display): string[] {
  return comments.flatMap(({ by, at, text }) => [
    `${colours.bold(by === 'person' ? 'The person asked back' : 'The agent wrote')} ${colours.dim(`${ageOf(at, now)} ago`)}`,
    ...prose(text, width, '  '),
  ]);
}

export function threadLines(need: NeedView, display: Display, from = 0): string[] {
  const { colours, width } = display;
  const lines = commentLines(need.comments.slice(from), display);
  if (need.status !== 'open' || !need.askedBack) return lines;
  const waits = need.awaitsReply ? 'The agent has not replied yet. ' : '';
  return [...lines, ...prose(`${waits}It stays open until you rule.`, width).map(colours.dim)];
}
