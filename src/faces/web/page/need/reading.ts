// The form of each ask that the person has read. It is kept in the browser, so neither a reload nor a way round through
// the list lifts the lock on an ask that has changed.
import { useEffect } from 'preact/hooks';
import type { AskChange } from '../../../../../schemas/need';
import { changesBetween } from '../../../../domain/needs/amendment';
import type { NeedView } from '../../../../domain/needs/view';
import type { Status } from '../../../../domain/sessions/roll-up';
import { forgetDrafts, jsonDraft, type Kept } from '../kit/memory';

const READ = 'read.';
/** Of a longer diff only the digest is kept, which still tells that it has changed. */
const MOST_KEPT = 20_000;

function readForm({ id }: NeedView): Kept<NeedView | undefined> {
  return jsonDraft<NeedView | undefined>(READ + id, undefined);
}

export function noteRead(need: NeedView): void {
  const size = need.evidence.files.reduce((sum, { diff }) => sum + diff.length, 0);
  const evidence = size > MOST_KEPT ? { ...need.evidence, files: [] } : need.evidence;
  readForm(need).set({ ...need, evidence, rulings: [], comments: [] });
}

export interface Unread {
  before: NeedView;
  changes: AskChange[];
}

/** Nothing for an ask that is as it was read, or was never opened. */
export function unreadChange(need: NeedView): Unread | undefined {
  const read = readForm(need).get();
  if (!read) return undefined;
  const before = read.digest === need.digest ? { ...read, evidence: need.evidence } : read;
  const changes = changesBetween(before, need);
  return before.digest !== need.digest || changes.length > 0 ? { before, changes } : undefined;
}

/** Opening an ask for the first time reads it. After that only the person moves this on. */
export function useUnreadChange(need: NeedView): Unread | undefined {
  useEffect(() => void (readForm(need).get() || noteRead(need)), [need]);
  return unreadChange(need);
}

export function forgetClosedAsks({ needs, snoozed }: Status): void {
  const open = new Set([...needs, ...snoozed].map(({ id }) => id));
  forgetDrafts(READ, (id) => !open.has(id) && !location.hash.endsWith(id));
}
