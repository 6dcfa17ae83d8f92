import type { Need } from '../../../schemas/need';
import { clientNamed } from '../../clients/all';
import { covers } from '../../domain/evidence/stored';
import { type EvidenceState, type NeedView, viewOf } from '../../domain/needs/view';
import { type NeedWithRulings, renamedFrom } from '../../domain/rulings/state';
import { NEEDS } from '../../store/kinds/all';
import { NeedReader } from '../../store/records/need-reader';
import type { Context } from '../context/context';
import { progressOf } from '../evidence/application';
import { evidenceStateOf } from '../evidence/apply';
import type { PartPlan } from '../evidence/part';
import { hasFilesHere, linksAtAdd, targetOf } from '../evidence/reach';
import { peekSession } from '../sessions/records';
import { findNeed, type NeedRef } from './find';
import { obstaclesToAsker } from './other-hosts';
import { pictureState } from './pictures';
import { Repeats } from './repeats';

export function evidenceStateHere(context: Context, need: Need): EvidenceState {
  const { evidence } = need;
  if (evidence.files.length === 0) return 'none';
  return hasFilesHere(context, need) ? evidenceStateOf(evidence.files, linksAtAdd(need)) : 'unverifiable';
}

/** The evidence with the target of each link as it is on this host now. */
export function withLinks({ links: _recorded, ...evidence }: Need['evidence']): Need['evidence'] {
  const links = evidence.files
    .flatMap((file) => [file.path, ...renamedFrom(file)])
    .map((path) => ({ path, target: targetOf(path) }))
    .filter(({ path, target }) => path !== target);
  return links.length > 0 ? { ...evidence, links } : evidence;
}

/** Nothing for a need whose diff has only ever been ruled on whole, or whose files are on another host. */
export function partPlanHere(context: Context, found: NeedWithRulings): PartPlan | undefined {
  if (!found.rulings.some(({ kind }) => kind === 'part') || !hasFilesHere(context, found.need)) return undefined;
  return (require('../evidence/part') as typeof import('../evidence/part')).partPlanOf(found);
}

function viewWithFiles(context: Context, found: NeedWithRulings): NeedView {
  const plan = partPlanHere(context, found);
  const { appliedAt, only: applied } = progressOf(context, found.need);
  const state = plan?.state() ?? evidenceStateHere(context, found.need);
  const view = viewOf(found, state, context.now(), appliedAt || null, (each) => pictureState(context.store, each));
  const { ruling, status, applyOn } = view;
  if (status === 'withdrawn' || ruling?.key !== applyOn) return view;
  const leftInFiles = plan ? plan.leftInFiles : appliedAt !== '' && !covers(ruling.only, applied);
  return { ...view, ...(!covers(applied, ruling.only) && { appliedAt: null }), ...(leftInFiles && { leftInFiles }) };
}

/** The need as a face shows it, with the state of its diff on this host. */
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

  return { ...view, ...obstaclesToAsker(context, found) };
}

export function showNeed(context: Context, ref: NeedRef): NeedView {
  const needReader = new NeedReader(context.store);
  const found = findNeed(context, ref, needReader);
  const view = presentWord(context, found);
  // It may have been edited in place, and `list` must not go on showing it otherwise.
  needReader.feeds[0].check([found.need.id + NEEDS.extension]);
  return { ...view, ...new Repeats(context, found.need, needReader).earlier() };
}

/** Adds `notWoken` where the asker has news of this need, sits idle, and its client cannot be woken. */
function withNotWoken(context: Context, view: NeedView): NeedView {
  const { sessionId, host } = view.pane;
  const hasNews = view.awaitsReply || (view.ruling !== null && !view.seen);
  const session = hasNews && sessionId !== '' ? peekSession(context, sessionId, host) : undefined;
  const client = session && session.state !== 'running' && session.state !== 'ended' && clientNamed(session.agent);
  if (!client || client.wake || client.wakeHook) return view;
  const notWoken = `${client.title} cannot be woken, and hears of this at its next prompt: \`needs jump ${view.id}\` goes to its pane.`;
  return { ...view, notWoken };
}
