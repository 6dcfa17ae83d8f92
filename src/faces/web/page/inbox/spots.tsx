import type { JSX } from 'preact';
import { itemOf } from '../../../../domain/inbox/item';
import type { Subject } from '../../../../domain/inbox/subject';
import { cannotWrite } from '../fleet';
import { ActionButtons, HERE, useRunner, withoutKeys } from '../kit/actions';
import { Fold, Notice } from '../kit/controls';
import { drawBlock } from '../kit/item';
import { INBOX_PATH } from '../kit/route';

const SPOTS_IN_SIGHT = 3;

/** What is in doubt, and each way to mend it. */
export function Spot({ subject }: { subject: Subject }): JSX.Element {
  const { body, actions } = itemOf(subject, Date.now(), HERE);
  const runner = useRunner();
  // Several stand in one view, so a key could not tell them apart.
  const keyless = withoutKeys(actions);
  const act: typeof runner.act = (action, more) =>
    runner.act(action, { ...more, leadsTo: location.hash || INBOX_PATH });
  return (
    <div class="spot">
      {body.filter(({ type }) => type !== 'link').map(drawBlock)}
      <ActionButtons actions={keyless} runner={{ ...runner, act }} isLocked={cannotWrite()} />
      {body.filter(({ type }) => type === 'link').map(drawBlock)}
    </div>
  );
}

export function BlindSpots({ subjects }: { subjects: Subject[] }): JSX.Element | null {
  if (subjects.length === 0) return null;
  const spots = subjects.map((subject) => <Spot key={subject.ref} subject={subject} />);
  const rest = spots.slice(SPOTS_IN_SIGHT);
  return (
    <Notice tone="danger blind-spots" heading="Something may need you that cannot be seen from here.">
      {spots.slice(0, SPOTS_IN_SIGHT)}
      {rest.length > 0 && (
        <Fold name="blind spots" summary={`${rest.length} more`}>
          {rest}
        </Fold>
      )}
    </Notice>
  );
}
