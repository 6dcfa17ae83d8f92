import type { Need } from '../../../schemas/need';
import { Refused } from '../errors';
import { assertRulingsReadable } from '../rulings/decide';
import { digestOf, type NeedWithRulings, needStateOf } from '../rulings/state';
import { describeRuling } from '../rulings/wording';
import { isMapping } from '../shape/values';
import { splitNote } from './attachments';
import type { AskForm } from './changes';

export function formOf(need: Need): AskForm {
  const { note, ...attachments } = splitNote(need.evidence.note);
  return { ...need, ...attachments, evidence: { ...need.evidence, note } };
}

export function assertAmendable(found: NeedWithRulings): void {
  const { need } = found;
  const { status, inForce } = needStateOf(found);
  if (status !== 'open') {
    const why = status === 'withdrawn' ? 'it was withdrawn' : describeRuling(need, inForce ?? null);
    throw new Refused(`${need.id} cannot be amended, as it is closed: ${why}.`, 'Ask afresh with `needs add`.');
  }
  assertRulingsReadable(found);
}

/** Another caller has put an ask of its own in this one's place, by asking under the same key. */
export function isTakenOver(asked: Need, current: Need): boolean {
  const isOtherCaller = current.pane.sessionId !== asked.pane.sessionId || current.pane.cwd !== asked.pane.cwd;
  return asked.key !== undefined && isOtherCaller && digestOf(current) !== digestOf(asked);
}

function given(data: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(data).filter(([, value]) => value !== undefined && value !== null));
}

/** The need as an asker would write it, with `revision` laid over it. Its files and pictures are left to the caller. */
export function revisedAsk(need: Need, revision: unknown): unknown {
  if (!isMapping(revision)) return revision;
  const { kind, title, why, recommendation, applyOn, key, links, evidence } = { ...need, ...formOf(need) };
  const options = need.options.map(({ key, label, consequence }) => ({ key, label, consequence }));
  const timing = revision.level === 'blocking' ? {} : { default: need.default, decideBy: need.decideBy };
  const changed = revision.evidence ?? {};
  return given({
    ...{ kind, title, why, options, recommendation, applyOn, key, links, ...timing },
    ...given(revision),
    evidence: isMapping(changed) ? { note: evidence.note, ...given(changed) } : changed,
  });
}
