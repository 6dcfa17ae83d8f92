import type { JSX } from 'preact';
import { tookTheirDefault } from '../../../../domain/history/new-defaults';
import type { BlindSpot } from '../../../../domain/sessions/fleet';
import type { Status } from '../../../../domain/sessions/roll-up';
import { HISTORY_PATH } from '../kit/route';
import { plain } from '../parts';
import { Fold } from './tools';

const SPOTS_IN_SIGHT = 3;

function spotLine({ message, mend }: BlindSpot, at: number): JSX.Element {
  return (
    <p key={at}>
      {plain(message)} In a terminal: <code>{plain(mend)}</code>
    </p>
  );
}

/** No search or project hides one. An undelivered reply has a card instead, from which it can be cleared. */
export function BlindSpots({ status }: { status: Status }): JSX.Element | null {
  const spots = status.blindSpots.filter(({ cause }) => cause !== 'reply-undelivered');
  if (spots.length === 0) return null;
  const rest = spots.slice(SPOTS_IN_SIGHT);
  return (
    <div class="notice danger blind-spots">
      <strong>Something may need you that cannot be seen from here.</strong>
      {spots.slice(0, SPOTS_IN_SIGHT).map(spotLine)}
      {rest.length > 0 && (
        <Fold name="blind spots" summary={`${rest.length} more`}>
          {rest.map(spotLine)}
        </Fold>
      )}
    </div>
  );
}

export function NewDefaults({ status: { defaulted } }: { status: Status }): JSX.Element | null {
  if (defaulted.length === 0) return null;
  return (
    <a class="notice new-defaults" href={HISTORY_PATH}>
      <span>
        {tookTheirDefault(defaulted.length)}. <u>See what was chosen</u>
      </span>
    </a>
  );
}
