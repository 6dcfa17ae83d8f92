import type { JSX } from 'preact';
import { LIMITS } from '../../../../../schemas/limits';
import { KINDS, type Kind } from '../../../../../schemas/need';
import { renameWarning } from '../../../../domain/substates/warnings';
import { plain, Tag } from '../kit/controls';

export interface StateDraft {
  id?: string | undefined;
  name: string;
  description: string;
  kinds: Kind[];
  projects?: string[] | undefined;
}

interface Props {
  state: StateDraft;
  isFirst: boolean;
  turnCheck: string;
  onChange(state: StateDraft): void;
  onRaise(): void;
  onRemove(): void;
}

function Length({ text, most }: { text: string; most: number }): JSX.Element {
  const { length } = [...text];
  return (
    <small class={length > most ? 'minus' : ''}>
      {length} of {most}
    </small>
  );
}

export function StateEditor({ state, isFirst, turnCheck, onChange, onRaise, onRemove }: Props): JSX.Element {
  const { name, description, kinds, projects = [] } = state;
  const warning = renameWarning(state, turnCheck);
  const claims = [...kinds, ...projects].filter((claim) => claim.trim() !== '').join(', ');
  const toggle = (kind: Kind): void =>
    onChange({ ...state, kinds: kinds.includes(kind) ? kinds.filter((each) => each !== kind) : [...kinds, kind] });
  return (
    <li class="card">
      <label>
        <span class="spread">
          Name <Length text={name} most={LIMITS.subStateName} />
        </span>
        <input required value={name} onInput={(event) => onChange({ ...state, name: event.currentTarget.value })} />
      </label>
      {warning && <p class="notice">{warning}</p>}
      <label>
        <span class="spread">
          What belongs here <Length text={description} most={LIMITS.subStateDescription} />
        </span>
        <textarea
          required
          rows={3}
          value={description}
          onInput={(event) => onChange({ ...state, description: event.currentTarget.value })}
        />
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
          <textarea
            rows={2}
            autocapitalize="off"
            value={projects.join('\n')}
            onInput={(event) => onChange({ ...state, projects: event.currentTarget.value.split('\n') })}
          />
        </label>
      </details>
      <div class="spread">
        <span class="tags">
          {state.id && <Tag tone="outline">{state.id}</Tag>}
          {isFirst && <Tag>the default column</Tag>}
        </span>
        <span class="actions">
          {!isFirst && (
            <button type="button" onClick={onRaise}>
              Move up
            </button>
          )}
          <button type="button" onClick={onRemove}>
            Remove
          </button>
        </span>
      </div>
    </li>
  );
}
