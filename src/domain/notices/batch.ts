import { fingerprint } from '../hash';
import type { Notice } from './plan';

export type Message = Pick<Notice, 'key' | 'title' | 'message' | 'path' | 'isUrgent'>;

/** ntfy takes a text of 4,096 bytes for an attachment. */
const MOST_CHARACTERS = 1300;

/** One message for several notices, with a line for each of those that fit. */
export function batchOf(notices: readonly Notice[]): Message {
  let room = MOST_CHARACTERS;
  const lines = notices
    .map(({ title, message, path }) => (path === '/' ? `${title}. ${message}` : title))
    .filter((line) => {
      room -= line.length + 1;
      return room > 0;
    });
  const more = notices.length - lines.length;
  return {
    key: fingerprint(notices.map(({ key }) => key)),
    title: `${notices.length} things need you`,
    message: [...lines, ...(more > 0 ? [`And ${more} more.`] : [])].join('\n'),
    path: '/',
    isUrgent: notices.some(({ isUrgent }) => isUrgent),
  };
}
