import type { Need } from '../../../schemas/need';
import { type EvidenceState, type NeedView, viewOf } from '../../domain/needs/view';
import type { NeedWithRulings } from '../../domain/rulings/state';
import { liveNeeds } from '../../store/index/need-index';
import { NeedReader } from '../../store/records/need-reader';
import type { Context } from '../context/context';
import { progressOf } from '../evidence/application';
import { evidenceStateOf } from '../evidence/inspect';
import { linksAtAdd } from '../evidence/links';
import { withLinks } from './evidence-facts';
import { findNeed, type NeedRef } from './find';
import { earlierAsks } from './repeats';

export function evidenceStateHere({ store }: Context, need: Need): EvidenceState {
  const { evidence, pane } = need;
  if (evidence.files.length === 0) return 'none';
  return pane.host === store.host ? evidenceStateOf(evidence.files, linksAtAdd(need)) : 'unverifiable';
}

export function present(context: Context, found: NeedWithRulings): NeedView {
  for (const file of found.unreadableRulings) context.warn(`${file} cannot be read; it may overrule what is shown.`);
  const view = viewOf(
    found,
    evidenceStateHere(context, found.need),
    context.now(),
    progressOf(context, found.need).appliedAt || null,
  );
  return view.pane.host === context.store.host ? { ...view, evidence: withLinks(view.evidence) } : view;
}

export function showNeed(context: Context, ref: NeedRef): NeedView {
  const needReader = new NeedReader(context.store);
  const found = findNeed(context, ref, needReader);
  const view = present(context, found);
  // An open need that has been ruled on may have reopened, and `list` must not go on taking it for closed.
  if (view.status === 'open' && found.rulings.length > 0)
    liveNeeds(context.store, context.now(), { alsoRead: view.id });
  return { ...view, ...earlierAsks(context, found.need, needReader) };
}
