import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { LIMITS } from '../../../../schemas/limits';
import { KINDS } from '../../../../schemas/names';
import type { Kind } from '../../../../schemas/need';
import type { SetView } from '../../../app/substates/read';
import { same } from '../../../domain/hash';
import { undoBy } from '../../../domain/inbox/action';
import type { Status } from '../../../domain/sessions/roll-up';
import { rebased, type StateDraft } from '../../../domain/substates/rebase';
import { PRESET } from '../../../domain/substates/set';
import { renameWarning, warningsOf } from '../../../domain/substates/warnings';
import { ageOf } from '../../../domain/words/needs';
import type { Info } from '../info';
import { cannotWrite } from './fleet';
import { Button, bound, ErrorNotice, Notice, noticeOf, plain, Tag } from './kit/controls';
import { jsonDraft, sayDone } from './kit/memory';
import { Rules } from './rules';
import { every, useResource, useWriter } from './server';

const RECHECK_MS = 5000;
const SET_FILE = 'substates.json';

/** A field's label, with how much of its limit the text takes. */
function Counted({ label, text, most }: { label: string; text: string; most: number }): JSX.Element {
  const { length } = [...text];
  return (
    <span class="spread">
      {label} <small class={length > most ? 'minus' : ''}>{`${length} of ${most}`}</small>
    </span>
  );
}

type StateProps = { states: StateDraft[]; at: number; turnCheck: string; change(states: StateDraft[]): void };

function StateEditor({ states, at, turnCheck, change }: StateProps): JSX.Element {
  const state = states[at] as StateDraft;
  const { name, description, kinds, projects = [] } = state;
  const warning = renameWarning(state, turnCheck);
  const claims = [...kinds, ...projects].filter((claim) => claim.trim() !== '').join(', ');
  const others = states.toSpliced(at, 1);
  const set = (fields: Partial<StateDraft>): void => change(states.with(at, { ...state, ...fields }));
  const setProjects = (text: string): void => set({ projects: text.split('\n') });
  const toggle = (kind: Kind): void =>
    set({ kinds: kinds.includes(kind) ? kinds.filter((each) => each !== kind) : [...kinds, kind] });
  return (
    <li class="card">
      <label>
        <Counted label="Name" text={name} most={LIMITS.subStateName} />
        <input required {...bound(name, (text) => set({ name: text }))} />
      </label>
      {warning && <Notice text={warning} />}
      <label>
        <Counted label="What belongs here" text={description} most={LIMITS.subStateDescription} />
        <textarea required rows={3} {...bound(description, (text) => set({ description: text }))} />
      </label>
      <details class="rules">
        <summary>Goes here by rule: {plain(claims) || 'nothing'}</summary>
        <fieldset class="kinds">
          <legend>Kinds of need</legend>
          {KINDS.map((kind) => (
            <label key={kind}>
              <input type="checkbox" checked={kinds.includes(kind)} onChange={() => toggle(kind)} /> {kind}
            </label>
          ))}
        </fieldset>
        <label>
          Projects, one on each line. All of their asks go here, whatever the kind.
          <textarea rows={2} autocapitalize="off" {...bound(projects.join('\n'), setProjects)} />
        </label>
      </details>
      <div class="spread">
        <span class="tags">
          {state.id && <Tag tone="outline" text={state.id} />}
          {at === 0 && <Tag text="the default column" />}
        </span>
        <span class="actions">
          {at > 0 && <Button label="Move up" act={() => change(others.toSpliced(at - 1, 0, state))} />}
          <Button label="Remove" act={() => change(others)} />
        </span>
      </div>
    </li>
  );
}

function draftsOf({ states }: SetView): StateDraft[] {
  return states.map(({ id, name, description, kinds = [], projects }) => ({ id, name, description, kinds, projects }));
}

function withoutBlankProjects(state: StateDraft): StateDraft {
  return { ...state, projects: state.projects?.filter((project) => project.trim() !== '') };
}

/** An edit keeps the set that it began from, so that it can be laid over a newer one. */
const edit = jsonDraft<{ states: StateDraft[]; base?: StateDraft[] } | undefined>('substates', undefined);

type EditorProps = { set: SetView; info: Info; onSaved(set: SetView): void; onRefused(): void };

function Editor({ set, info, onSaved, onRefused }: EditorProps): JSX.Element {
  const { write, isBusy, failure } = useWriter();
  const stored = draftsOf(set);
  const { states: mine = stored, base = stored } = edit.get() ?? {};
  const { states, clashes } = rebased(base, mine, stored);
  const isOwn = states.some(({ description }) => !PRESET.some((state) => state.description === description));
  const change = (next: StateDraft[]): void => edit.set({ states: next, base: stored });
  const save = async (request: object): Promise<void> => {
    sayDone(undefined);
    const saved = await write<SetView>('substates.request', { ifRevision: set.revision, ...request });
    if (!saved) return onRefused();
    edit.set(undefined);
    onSaved(saved);
    const input = { action: 'set', states: draftsOf(set), ifRevision: saved.revision };
    sayDone({
      text: 'Saved the columns.',
      undo: undoBy({ operation: 'substates.request', input }, () => ({
        text: 'Undone: the columns are as they were.',
      })),
    });
  };
  return (
    <form onSubmit={() => save({ action: 'set', states: states.map(withoutBlankProjects) })}>
      <fieldset class="stack" disabled={cannotWrite() || isBusy}>
        <div class="actions">
          <Button
            label="Use the preset"
            warning={isOwn ? 'Really replace my set' : undefined}
            tone={states.length === 0 ? 'primary' : ''}
            act={() => save({ action: 'preset' })}
          />
          <Button
            label="Clear the set"
            warning={isOwn ? 'Really clear my set' : undefined}
            disabled={set.states.length === 0}
            act={() => save({ action: 'clear' })}
          />
        </div>
        <ul class="cards">
          {states.map((state, at) => (
            <StateEditor
              key={state.id ?? `new ${states.slice(0, at).filter(({ id }) => !id).length}`}
              states={states}
              at={at}
              turnCheck={info.turnCheck}
              change={change}
            />
          ))}
        </ul>
        {warningsOf(states, info.turnCheck).map(noticeOf)}
        {!same(base, stored) && (
          <Notice
            tone={clashes.length > 0 ? 'danger' : ''}
            text={['The set has changed since you began. Your edit is kept on top of that.', ...clashes]}
          />
        )}
        <ErrorNotice failure={failure} />
        <div class="actions">
          <Button
            label={`Add a column (${states.length} of ${LIMITS.subStates})`}
            disabled={states.length >= LIMITS.subStates}
            act={() => change([...states, { name: '', description: '', kinds: [] }])}
          />
          {edit.get() && <Button label="Discard" act={() => edit.set(undefined)} />}
          {edit.get() && <Button label="Save" tone="primary" />}
        </div>
      </fieldset>
    </form>
  );
}

const HOW_TO_MEND =
  "Mend that file in the store, or start over. The damaged file is then kept in the store's conflicts folder.";

function DamagedSet({ problem }: { problem: string }): JSX.Element {
  const { write, isBusy, failure } = useWriter();
  // Revision 0 refuses if the file has been mended meanwhile.
  const startOver = (action: string): unknown => write('substates.request', { action, ifRevision: 0 });
  const text = [`${SET_FILE}: ${problem}`, HOW_TO_MEND];
  return (
    <>
      <Notice tone="danger" heading="The set cannot be read, so the inbox has one column." text={text}>
        <fieldset class="actions" disabled={cannotWrite() || isBusy}>
          <Button label="Start over with the preset" warning="Really start over" act={() => startOver('preset')} />
          <Button label="Start over with no set" warning="Really start over" act={() => startOver('clear')} />
        </fieldset>
      </Notice>
      <ErrorNotice failure={failure} />
    </>
  );
}

const AUTHORS: Record<string, string> = { person: 'you', agent: 'an agent' };

function StoredSet({ status, info }: { status: Status; info: Info }): JSX.Element {
  const [refusals, setRefusals] = useState(0);
  const { value: set, failure, set: show } = useResource<SetView>('substates', status, refusals, every(RECHECK_MS));
  const author =
    set?.stamp &&
    `by ${AUTHORS[set.stamp.by] ?? set.stamp.by} on ${set.stamp.host}, ${ageOf(set.stamp.at, Date.now())} ago`;
  return (
    <>
      {failure?.status !== 0 && <ErrorNotice failure={failure} />}
      {set && <Editor set={set} info={info} onSaved={show} onRefused={() => setRefusals(refusals + 1)} />}
      {author && <small>{plain(`Revision ${set.revision}: ${set.change ?? 'changed'} (${author}).`)}</small>}
    </>
  );
}

export function SettingsPage({ status, info }: { status: Status; info: Info }): JSX.Element {
  const damaged = status.unreadable.find(({ file }) => file === SET_FILE);
  return (
    <section class="narrow">
      <h2>Sub-states</h2>
      <p class="muted">
        Split “Needs you” into columns of your own. The preset parts what wants a decision from what sends you off to
        act.
      </p>
      {damaged ? <DamagedSet problem={damaged.problem} /> : <StoredSet status={status} info={info} />}
      <Rules />
      <small>
        needs {info.version} on {plain(info.host)} · turn check: {info.turnCheck}
      </small>
    </section>
  );
}
