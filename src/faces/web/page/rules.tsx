import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { RuleRow } from '../../../domain/allow/rule';
import { unverifiedSentence } from '../../../domain/proof';
import { timeLeft } from '../../../domain/words/needs';
import { cannotWrite } from './fleet';
import { Button, ErrorNotice, plain } from './kit/controls';
import { every, useResource, useWriter } from './server';

const RECHECK_MS = 5000;

/** A rule can be made from a phone, so it can be ended from one too. */
export function Rules(): JSX.Element {
  const [removals, setRemovals] = useState(0);
  const { value, failure: unread } = useResource<{ rules: RuleRow[] }>('rules', removals, every(RECHECK_MS));
  const { write, isBusy, failure } = useWriter();
  const remove = (id: string): unknown => write('rules.remove', { id }).then(() => setRemovals(removals + 1));
  return (
    <>
      <h2>Standing rules</h2>
      {value?.rules.length === 0 && (
        <p class="muted">There are none. A permission offers the rule that would answer it.</p>
      )}
      <ul class="cards">
        {value?.rules.map(({ id, words, project, until, answered, unverified }) => (
          <li key={id} class="card">
            <code>{plain(words)}</code>
            {unverified && <small>{plain(unverifiedSentence(unverified))}</small>}
            <span class="spread">
              <small>{plain(`${project} · answered ${answered} · ends in ${timeLeft(until, Date.now())}`)}</small>
              <Button label="Remove" disabled={isBusy || cannotWrite()} act={() => remove(id)} />
            </span>
          </li>
        ))}
      </ul>
      <ErrorNotice failure={failure ?? (unread?.status === 0 ? undefined : unread)} />
    </>
  );
}
