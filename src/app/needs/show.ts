import type { Need } from '../../../schemas/need';
import { covers } from '../../domain/evidence/pieces';
import { type EvidenceState, type NeedView, viewOf } from '../../domain/needs/view';
import { type NeedWithRulings, wasTakenInPart } from '../../domain/rulings/state';
import { NeedReader } from '../../store/records/need-reader';
import type { Context } from '../context/context';
import { progressOf } from '../evidence/application';
import { evidenceStateOf } from '../evidence/inspect';
import { linksAtAdd } from '../evidence/links';
import type { PartPlan } from '../evidence/part';
import { hasFilesHere } from '../evidence/reach';
import { withLinks } from './evidence-facts';
import { findNeed, type NeedRef } from './find';
import { withNotWoken } from './not-woken';
import { pictureState } from './pictures';
import { earlierAsks } from './repeats';

export function evidenceStateHere(context: Context, need: Need): EvidenceState {
  const { evidence } = need;
  if (evidence.files.length === 0) return 'none';
  return hasFilesHere(context, need) ? evidenceStateOf(evidence.files, linksAtAdd(need)) : 'unverifiable';
}

/** Nothing for a need whose diff has only ever been ruled on whole, or whose files are on another host. */
export function partPlanHere(context: Context, found: NeedWithRulings): PartPlan | undefined {
  if (!wasTakenInPart(found) || !hasFilesHere(context, found.need)) return undefined;
  return (require('../evidence/part') as typeof import('../evidence/part')).partPlanOf(found);
}

function viewWithFiles(context: Context, found: NeedWithRulings): NeedView {
  const plan = partPlanHere(context, found);
  const { appliedAt, only: applied } = progressOf(context, found.need);
  const view = viewOf(
    found,
    plan?.state() ?? evidenceStateHere(context, found.need),
    context.now(),
    appliedAt || null,
    (picture) => pictureState(context.store, picture),
  );
  const { ruling, status, applyOn } = view;
  if (status === 'withdrawn' || ruling?.key !== applyOn) return view;
  const leftInFiles = plan ? plan.leftInFiles : appliedAt !== '' && !covers(ruling.only, applied);
  return { ...view, ...(!covers(applied, ruling.only) && { appliedAt: null }), ...(leftInFiles && { leftInFiles }) };
}

export function present(context: Context, found: NeedWithRulings): NeedView {
  for (const file of found.unreadableRulings) context.warn(`${file} cannot be read; it may overrule what is shown.`);
  const view = viewWithFiles(context, found);
  // An agent learns that there is an unverified record, but not what it would have it do.
  if (found.unverified && context.caller.role === 'agent')
    view.rulings = view.rulings.map((ruling) =>
      ruling.verified ? ruling : { ...ruling, key: '', note: '', mend: undefined },
    );
  return hasFilesHere(context, view) ? { ...view, evidence: withLinks(view.evidence) } : view;
}

/** As `present`, with whatever keeps the person's word from its asker. */
export function presentWord(context: Context, found: NeedWithRulings): NeedView {
  const view = withNotWoken(context, present(context, found));
  if (context.caller.role !== 'person' || found.need.pane.host === context.store.host) return view;
  const { obstaclesToAsker } = require('./other-hosts') as typeof import('./other-hosts');
  return { ...view, ...obstaclesToAsker(context, found) };
}

export function showNeed(context: Context, ref: NeedRef): NeedView {
  const needReader = new NeedReader(context.store);
  const found = findNeed(context, ref, needReader);
  const view = presentWord(context, found);
  return { ...view, ...earlierAsks(context, found.need, needReader) };
}
