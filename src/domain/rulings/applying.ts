import { needSchema } from '../../../schemas/need';
import { Refused } from '../errors';
import { whyNotUnderstood } from '../shape/unknown';
import { applyOnOf, type NeedWithRulings, needStateOf } from './state';
import { describeDoubted } from './unverified';
import { describeRuling } from './wording';

/** Throws unless the ruling in force chooses the diff, and the files are on the host `here`. */
export function assertChosen(found: NeedWithRulings, here: string): void {
  const { need } = found;
  const { status, inForce, disputed, doubted } = needStateOf(found);
  const refuse = (reason: string, hint: string): never => {
    throw new Refused(`${need.id} was not applied: ${reason}.`, hint);
  };
  if (need.evidence.files.length === 0) refuse('it has no diff', 'Act on the ruling yourself.');
  const unknown = whyNotUnderstood(needSchema, need);
  if (unknown) refuse(unknown, 'Upgrade needs on this host.');
  if (doubted[0] && inForce?.by !== 'person')
    refuse(describeDoubted(need, doubted[0]), `Wait with \`needs wait ${need.id}\`.`);
  if (status === 'open' && disputed)
    refuse(
      'the person answered differently on two machines',
      `Wait for their next ruling with \`needs wait ${need.id}\`.`,
    );
  if (status === 'open') refuse('it has no ruling yet', `Wait for one with \`needs wait ${need.id}\`.`);
  if (status === 'withdrawn') refuse('it was withdrawn', 'Ask again if the change is still wanted.');
  if (found.unreadableRulings[0]) refuse(`${found.unreadableRulings[0]} cannot be read`, 'Mend it, or sync it again.');
  if (!inForce?.key || inForce.key !== applyOnOf(need)) {
    const reason = `the diff belongs to option "${applyOnOf(need)}", but ${describeRuling(need, inForce ?? null)}`;
    refuse(reason, 'Follow the ruling, and leave this diff.');
  }
  if (need.pane.host !== here) refuse(`its files are on ${need.pane.host}`, 'Run this there.');
}

/** A ruling allows a diff and does not force it, so even one that still chooses the diff does not stop a revert. */
export function assertRevertible(found: NeedWithRulings, here: string): void {
  const { need, rulings, unreadableRulings } = found;
  const refuse = (reason: string, hint: string): never => {
    throw new Refused(`${need.id} was not reverted: ${reason}.`, hint);
  };
  if (need.evidence.files.length === 0) refuse('it has no diff', 'Undo what was done yourself.');
  if (unreadableRulings[0]) refuse(`${unreadableRulings[0]} cannot be read`, 'Mend it, or sync it again.');
  if (rulings.length === 0 && needStateOf(found).status === 'open') {
    refuse('it has no ruling yet, so `needs apply` has changed nothing', 'Undo an edit made by hand yourself.');
  }
  if (need.pane.host !== here) refuse(`its files are on ${need.pane.host}`, 'Run this there.');
}
