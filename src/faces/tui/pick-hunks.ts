import { divided, partWith, upTo } from '../../domain/evidence/pieces';
import { optionActionName } from '../../domain/inbox/actions/needs';
import type { NeedView } from '../../domain/needs/view';
import { guarded, invitingAnother, tooQuick } from './guard';
import type { Key } from './keyboard';
import { pressAction } from './press-action';
import { hint, type Picking, type Piece, type State, type Step, selectedActions } from './state';

const MOVES: Record<string, number> = { j: 1, down: 1, k: -1, up: -1 };

export function startPicking(state: State, need: NeedView, key: Key): Step {
  const pieces = divided(need.evidence.files).flatMap(({ path, count }) =>
    upTo(count).map((hunk): Piece => ({ path, hunk, of: count })),
  );
  if (pieces.length < 2)
    return hint(state, pieces.length === 0 ? 'This ask has no diff.' : 'Its diff is one piece, so it goes whole.');
  return guarded(state, key, { state: { ...state, picking: { need, pieces, at: 0 }, scroll: 0 } });
}

function showing(state: State, picking: Picking, at: number): State {
  return { ...state, scroll: 0, picking: { ...picking, at: Math.max(0, Math.min(picking.pieces.length - 1, at)) } };
}

/** Takes or leaves the pieces from the one shown up to `last`, and shows the next. */
function decided(state: State, picking: Picking, isTaken: boolean, last: number): Step {
  const pieces = picking.pieces.map((piece, at) => (at >= picking.at && at <= last ? { ...piece, isTaken } : piece));
  const next = showing({ ...state, guard: invitingAnother(state.guard) }, { ...picking, pieces }, last + 1);
  return last + 1 < pieces.length ? { state: next } : hint(next, 'That was the last. Enter rules, and k goes back.');
}

function finished(state: State, { need, pieces }: Picking, key: Key): Step {
  const taken = new Set(pieces.filter(({ isTaken }) => isTaken).map(({ path, hunk }) => `${hunk} ${path}`));
  if (taken.size === 0) return hint(state, 'Nothing is taken yet. Press y on a hunk, or Esc to go back.');
  const only = partWith(divided(need.evidence.files), (path, hunk) => taken.has(`${hunk} ${path}`));
  const action = selectedActions(state, { only }).find(({ name }) => name === optionActionName(need.applyOn));
  return action ? pressAction(state, action, key) : { state };
}

/** The keys of `git add -p`. Nothing is written before Enter. */
export function pressInPicker(state: State, picking: Picking, key: Key): Step {
  const { need, pieces, at } = picking;
  const { name } = key;
  const closed = { ...state, picking: undefined, scroll: 0 };
  if (name === 'escape' || name === 'q') return hint(closed, 'Nothing was ruled.');
  const view = state.selected.isGone ? undefined : state.loaded?.ask;
  if (view?.id !== need.id || view.digest !== need.digest)
    return hint(closed, 'Nothing was ruled: the ask changed or was settled while you picked.');
  if (name === 'enter') return finished(state, picking, key);
  const by = MOVES[name];
  if (by) return { state: showing(state, picking, at + by) };
  if (key.inBurst) return tooQuick(state, key);
  if (name === 'y' || name === 'n') return decided(state, picking, name === 'y', at);
  const lastOfFile = pieces.findLastIndex(({ path }) => path === pieces[at]?.path);
  if (name === 'a' || name === 'd') return decided(state, picking, name === 'a', lastOfFile);
  return hint(state, 'y takes this hunk and n leaves it; a and d do so for the rest of its file.');
}
