import type { Status } from '../../../../domain/sessions/roll-up';
import { sectionsOf } from '../inbox/items';
import { currentView } from '../inbox/view';
import { INBOX_PATH } from './route';

/** The page of everything that waits, as the inbox lists it: in its order, and within its search and project. */
function queueOf(status: Status): string[] {
  const items = sectionsOf(status, currentView()).flatMap((section) => section.items);
  return items.filter((item) => item.type !== 'need' || !item.need.held).map(({ path }) => path);
}

/** Where Skip leads from the page that is open, and a ruling too. Ask before the ruling, which takes its need out of the queue. */
export function nextPath(status: Status): string {
  const queue = queueOf(status);
  return queue[queue.indexOf(location.hash) + 1] ?? INBOX_PATH;
}
