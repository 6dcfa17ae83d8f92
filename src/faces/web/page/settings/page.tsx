import type { JSX } from 'preact';
import { LIMITS } from '../../../../../schemas/limits';
import type { SetView } from '../../../../app/substates/read';
import { undoBy } from '../../../../domain/inbox/action';
import type { Status } from '../../../../domain/sessions/roll-up';
import { PRESET } from '../../../../domain/substates/set';
import { warningsOf } from '../../../../domain/substates/warnings';
import { ageOf } from '../../../../domain/words/needs';
import type { Info } from '../../info';
import { ConfirmButton, ErrorNotice, plain, type ViewProps } from '../kit/controls';
import { sayDone } from '../kit/done-bar';
import { useJsonDraft } from '../kit/memory';
import { useResource, useWriter } from '../server';
import { type StateDraft, StateEditor } from './state-editor';

const RECHECK_MS = 5000;
const SET_FILE = 'substates.json';

function draftsOf({ states }: SetView): StateDraft[] {
  return states.map(({ id, name, description, kinds = [], projects }) => ({ id, name, description, kinds, projects }));
}

function withoutBlankProjects(state: StateDraft): StateDraft {
  return { ...state, projects: state.projects?.filter((project) => project.trim() !== '') };
}

type EditorProps = { set: SetView; info: Info; canWrite: boolean; onSaved(set: SetView): void };

function Editor({ set, info, canWrite, onSaved }: EditorProps): JSX.Element {
  // An edit keeps the revision that it began from, so that it cannot overwrite a newer change.
  const [edit, setEdit] = useJsonDraft<{ states: StateDraft[]; ifRevision: number }>('substates');
  const { write, isBusy, failure } = useWriter();
  const { states, ifRevision } = edit ?? { states: draftsOf(set), ifRevision: set.revision };
  const isOwn = states.some(({ description }) => !PRESET.some((state) => state.description === description));
  const change = (next: StateDraft[]): void => setEdit(() => ({ states: next, ifRevision }));
  const save = async (request: object): Promise<void> => {
    const saved = await write<SetView>('substates.request', { ifRevision, ...request });
    if (!saved) return;
    setEdit(() => undefined);
    onSaved(saved);
    const input = { action: 'set', states: draftsOf(set), ifRevision: saved.revision };
    sayDone({ text: 'Saved the columns.', undo: undoBy({ operation: 'substates.request', input }) });
  };
  const submit = (event: Event): void => {
    event.preventDefault();
    save({ action: 'set', states: states.map(withoutBlankProjects) });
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
              turnCheck={info.turnCheck}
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
              <button type="button" onClick={() => setEdit(() => undefined)}>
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

function DamagedSet({ problem, canWrite }: { problem: string; canWrite: boolean }): JSX.Element {
  const { write, isBusy, failure } = useWriter();
  // Revision 0 refuses if the file has been mended meanwhile.
  const startOver = (label: string, action: string): JSX.Element => (
    <ConfirmButton
      label={label}
      warning="Really start over"
      disabled={!canWrite || isBusy}
      act={() => write('substates.request', { action, ifRevision: 0 })}
    />
  );
  return (
    <>
      <div class="notice danger">
        <strong>The set cannot be read, so the inbox has one column.</strong>
        <span>{plain(`${SET_FILE}: ${problem}`)}</span>
        <span>
          Mend that file in the store, or start over. The damaged file is then kept in the store's conflicts folder.
        </span>
        <div class="actions">
          {startOver('Start over with the preset', 'preset')}
          {startOver('Start over with no set', 'clear')}
        </div>
      </div>
      <ErrorNotice failure={failure} />
    </>
  );
}

type SettingsProps = ViewProps & { status: Status; info: Info };

function StoredSet({ status, info, now, canWrite }: SettingsProps): JSX.Element {
  const { value: set, failure, set: show } = useResource<SetView>('substates', status, Math.floor(now / RECHECK_MS));
  return (
    <>
      {failure?.status !== 0 && <ErrorNotice failure={failure} />}
      {set && <Editor set={set} info={info} canWrite={canWrite} onSaved={show} />}
      {set?.stamp && (
        <small>
          {plain(
            `Revision ${set.revision}: ${set.change ?? 'changed'} (by ${set.stamp.by} on ${set.stamp.host}, ${ageOf(set.stamp.at, now)} ago).`,
          )}
        </small>
      )}
    </>
  );
}

export function SettingsPage(props: SettingsProps): JSX.Element {
  const { status, info, canWrite } = props;
  const damaged = status.unreadable.find(({ file }) => file === SET_FILE);
  return (
    <section class="narrow">
      <h2>Sub-states</h2>
      <p class="muted">
        Split “Needs you” into columns of your own. The preset parts what wants a decision from what sends you off to
        act.
      </p>
      {damaged ? <DamagedSet problem={damaged.problem} canWrite={canWrite} /> : <StoredSet {...props} />}
      <small>
        needs {info.version} on {plain(info.host)} · turn check: {info.turnCheck}
      </small>
    </section>
  );
}
