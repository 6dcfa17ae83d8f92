import type { Context } from '../../app/context/context';
import { historyPage, PAGE, queryOf } from '../../app/history/history';
import { subjectsIn } from '../../domain/inbox/sections';
import { viewed, withStatusResult } from './selection';
import { type State, say } from './state';

/** Not every change to the history changes the status, so it is also read again this often. */
const READ_AGAIN_MS = 5000;

export function toggledHistory(state: State): State {
  const plain = { ...state, overlay: undefined, marked: undefined, view: { ...state.view, search: '' } };
  if (!state.history) return { ...plain, history: { limit: PAGE, pinned: [] } };
  return viewed({ ...plain, history: undefined, statusResult: { ...state.statusResult, past: undefined } }, {});
}

/** Reads the history, where it is open and what is shown may be out of date. */
export function withHistoryRead(state: State, open: () => Context, now: number): State {
  const { history, selected, panels } = state;
  const { search } = state.view;
  if (!history) return state;
  const { read } = history;
  const wantsMore = read?.hasMore === true && selected.ref === subjectsIn(panels).at(-1)?.ref;
  const isNewView = read?.search !== search;
  // A long history is searched once the words are typed, not at each key.
  if (state.entry?.type === 'search' && read?.hasMore) return state;
  if (read && !isNewView && !wantsMore && now < read.at + READ_AGAIN_MS) return state;
  const context = open();
  const limit = history.limit + (wantsMore ? PAGE : 0);
  const page = historyPage(context, queryOf({ search, limit }, context.now()));
  // New defaults lead, however late they arrived, and stay there once seen, so that no row moves.
  const fresh = read ? [] : historyPage(context, queryOf({ newDefaults: true, limit: 10 * PAGE }, context.now())).items;
  const pinned = read ? history.pinned : fresh;
  const current = new Map(page.items.map((item) => [item.entry.id, item]));
  const isDefaulted = new Set(state.statusResult.status?.defaulted.map(({ id }) => id));
  const leading = (search === '' ? pinned : []).flatMap((item) => {
    const latest = current.get(item.entry.id);
    current.delete(item.entry.id);
    const isSame = latest ? latest.entry.status === 'defaulted' : page.next !== null || isDefaulted.has(item.entry.id);
    return isSame ? item : (latest ?? []);
  });
  const statusResult = { ...state.statusResult, past: [...leading, ...current.values()] };
  const next = { ...state, history: { limit, pinned, read: { search, at: now, hasMore: page.next !== null } } };
  if (!isNewView) return withStatusResult(next, statusResult, now);
  // The history has no row with that `ref`, so its first one is selected.
  const shown = viewed({ ...next, statusResult, selected: { ...selected, ref: '' } }, { search });
  const [gap] = page.unreadable;
  return gap ? say(shown, 'warning', `The history may not be whole: ${gap.file} cannot be read.`) : shown;
}

/** After the person's own change. The need that it was about leaves the lead, where its row would not be read again. */
export function withHistoryOutdated(state: State): State {
  const { history, selected } = state;
  if (!history?.read) return state;
  const pinned = history.pinned.filter(({ entry }) => entry.id !== selected.past?.id);
  return { ...state, history: { ...history, pinned, read: { ...history.read, at: Number.NEGATIVE_INFINITY } } };
}
