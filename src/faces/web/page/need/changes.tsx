import type { JSX } from 'preact';
import type { AskChange } from '../../../../../schemas/need';
import type { NeedView } from '../../../../domain/needs/view';
import { amendmentWords, fieldName, linesChanged } from '../../../../domain/words/changes';
import { plain } from '../kit/controls';

const MOST_LINES = 20;

function Side({ name, lines }: { name: string; lines: string[] }): JSX.Element | null {
  if (lines.length === 0) return null;
  return (
    <p>
      <b>{name} </b>
      {plain(lines.slice(0, MOST_LINES).join('\n'))}
      {lines.length > MOST_LINES && `\n… and ${lines.length - MOST_LINES} more lines`}
    </p>
  );
}

function diffText({ evidence }: NeedView): string {
  return evidence.files.map(({ path, diff }) => `${path}\n${diff.trimEnd()}`).join('\n');
}

interface Props {
  before: NeedView;
  after: NeedView;
  changes: AskChange[];
  onAccept(): void;
}

/** It stands by the buttons that it locks, so it cannot be missed on the way to them. */
export function ChangedAsk({ before, after, changes, onAccept }: Props): JSX.Element {
  return (
    <div class="changed" role="alert">
      <strong class="minus">This ask has changed since you opened it.</strong>
      {changes.length === 0 && <p>Read all of it again.</p>}
      {changes.map(({ field, from, to }) => {
        const { gone, come } =
          field === 'diff' ? linesChanged(diffText(before), diffText(after)) : linesChanged(from, to);
        return (
          <div key={field}>
            <small>{fieldName(field)}</small>
            <Side name="Was" lines={gone} />
            <Side name="Now" lines={come} />
            {gone.length + come.length === 0 && <p>Replaced or reordered: look at it again.</p>}
          </div>
        );
      })}
      {/* A further change makes it a new button, which takes no tap that was meant for the old one. */}
      <button key={JSON.stringify([after.digest, changes])} type="button" onClick={onAccept}>
        I have read the change
      </button>
    </div>
  );
}

export function Amendment({ need: { amended }, now }: { need: NeedView; now: number }): JSX.Element | null {
  if (!amended) return null;
  const { heading, lines } = amendmentWords(amended, now);
  return (
    <div class="notice">
      <strong>{heading}</strong>
      {lines.map((line) => (
        <span key={line}>{plain(line)}</span>
      ))}
    </div>
  );
}
