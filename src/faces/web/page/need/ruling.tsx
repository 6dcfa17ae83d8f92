import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { isInFiles } from '../../../../domain/evidence/overruled';
import { personMayRule } from '../../../../domain/rulings/offers';
import { ConfirmButton, ErrorNotice } from '../parts';
import { type AnswerProps, Answers } from './answers';
import { Later } from './later';
import { Standing } from './standing';

export function Ruling({ now, ...props }: AnswerProps & { now: number }): JSX.Element {
  const { need, actions, part, isLocked } = props;
  // The options of a ruled need are not drawn until asked for, so no key can replace a ruling that arrived meanwhile.
  const [isChanging, setChanging] = useState(false);
  useEffect(() => setChanging(false), [need.ruling?.at]);
  const hasAnswers = personMayRule(need.status) || (need.status === 'ruled' && isChanging);
  const toggleChanging = (): void => {
    part.setTaken(undefined);
    setChanging(!isChanging);
  };
  return (
    <>
      <Standing need={need} now={now} />
      {hasAnswers ? (
        <Answers {...props} />
      ) : (
        <ErrorNotice failure={actions.failureOf('options') ?? actions.failureOf('words')} />
      )}
      {need.status !== 'withdrawn' && (
        <fieldset class="actions" disabled={isLocked}>
          {need.status === 'open' ? (
            <Later need={need} actions={actions} />
          ) : (
            <ConfirmButton
              label="Undo"
              warning={isInFiles(need) ? 'Its diff stays in the files. Undo anyway?' : undefined}
              shortcut="u"
              act={actions.hold}
            />
          )}
          {need.status === 'ruled' && (
            <button type="button" aria-expanded={isChanging} onClick={toggleChanging}>
              {isChanging ? 'Keep the ruling' : 'Change the ruling'}
            </button>
          )}
        </fieldset>
      )}
      <ErrorNotice failure={actions.failureOf('rest')} />
    </>
  );
}
