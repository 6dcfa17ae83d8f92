import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { LIMITS } from '../../../../../schemas/limits';
import type { SetView } from '../../../../app/substates/read';
import { PRESET } from '../../../../domain/substates/set';
import { warningsOf } from '../../../../domain/substates/warnings';
import { ageOf } from '../../../words/needs';
import type { Info } from '../../info';
import { ConfirmButton, ErrorNotice, plain, useWriter, type ViewProps } from '../parts';
import { callApi, type Failure } from '../server';
import { type StateDraft, StateEditor } from './state-editor';

const RECHECK_MS = 5000;

function draftsOf({ states }: SetView): StateDraft[] {
  return states.map(({ id, name, description, kinds = [], projects }) => ({ id, name, description, kinds, projects }));
}

type EditorProps = { set: SetView; info: Info; canWrite: boolean; onSaved(set: SetView): void };

function Editor({ set, info, canWrite, onSaved }: EditorProps): JSX.Element {
  // An edit keeps the revision that it began from, so that it cannot overwrite a newer change.
  const [edit, setEdit] = useState<{ states: StateDraft[]; ifRevision: number }>();
  const { write, isBusy, failure } = useWriter();
  const { states, ifRevision } = edit ?? { states: draftsOf(set), ifRevision: set.revision };
  const isOwn = states.some(({ description }) => !PRESET.some((state) => state.description === description));
  const change = (next: StateDraft[]): void => setEdit({ states: next, ifRevision });
  const save = async (request: object): Promise<void> => {
    const saved = await write<SetView>('substates', { ifRevision, ...request });
    if (!saved) return;
    setEdit(undefined);
    onSaved(saved);
  };
  const submit = (event: Event): void => {
    event.preventDefault();
    save({ action: 'set', states });
  };
  return (
    <form onSubmit={submit}>
      <fieldset class="stack" disabled={!canWrite || isBusy}>
        <div class="actions">
          <ConfirmButton
            label="Use the preset"
            warning={isOwn ? 'Really replace my set' : undefined}
            tone={states.length === 0 ? 'primary' : ''}
            act={() => save({ action: 'preset' })}
          />
          <ConfirmButton
            label="Clear the set"
            warning={isOwn ? 'Really clear my set' : undefined}
            disabled={set.states.length === 0}
            act={() => save({ action: 'clear' })}
          />
        </div>
        <ul class="cards">
          {states.map((state, at) => (
            <StateEditor
              key={at}
              state={state}
              isFirst={at === 0}
              onChange={(next) => change(states.with(at, next))}
              onRaise={() => change(states.toSpliced(at, 1).toSpliced(at - 1, 0, state))}
              onRemove={() => change(states.toSpliced(at, 1))}
            />
          ))}
        </ul>
        {warningsOf(states, info.turnCheck).map((warning) => (
          <p key={warning} class="notice">
            {plain(warning)}
          </p>
        ))}
        {ifRevision !== set.revision && (
          <p class="notice danger">The set has changed since you began. Discard your edit to see it.</p>
        )}
        <ErrorNotice failure={failure} />
        <div class="actions">
          <button
            type="button"
            disabled={states.length >= LIMITS.subStates}
            onClick={() => change([...states, { name: '', description: '', kinds: [] }])}
          >
            Add a column ({states.length} of {LIMITS.subStates})
          </button>
          {edit && (
            <>
              <button type="button" onClick={() => setEdit(undefined)}>
                Discard
              </button>
              <button type="submit" class="primary">
                Save
              </button>
            </>
          )}
        </div>
      </fieldset>
    </form>
  );
}

export function SettingsPage({ info, now, canWrite }: ViewProps & { info: Info }): JSX.Element {
  const [set, setSet] = useState<SetView>();
  const [failure, setFailure] = useState<Failure>();
  const show = (next: SetView): void => {
    setSet(next);
    setFailure(undefined);
  };
  useEffect(() => void callApi<SetView>('substates').then(show, setFailure), [Math.floor(now / RECHECK_MS)]);
  return (
    <section class="narrow">
      <h2>Sub-states</h2>
      <p class="muted">
        Split “Needs you” into columns of your own. The preset parts what wants a decision from what sends you off to
        act.
      </p>
      {failure?.status !== 0 && <ErrorNotice failure={failure} />}
      {set && <Editor set={set} info={info} canWrite={canWrite} onSaved={show} />}
      {set?.stamp && (
        <small>
          {plain(
            `Revision ${set.revision}: ${set.change ?? 'changed'} (by ${set.stamp.by} on ${set.stamp.host}, ${ageOf(set.stamp.at, now)} ago).`,
          )}
        </small>
      )}
      <small>
        needs {info.version} on {plain(info.host)} · turn check: {info.turnCheck}
      </small>
    </section>
  );
}
