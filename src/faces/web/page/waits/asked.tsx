import type { JSX } from 'preact';
import type { DialogView } from '../../../../domain/dialogs/view';
import { sentence } from '../../../../domain/text/words';
import { cautionsOf } from '../../../words/dialogs';
import { Diff, type OpenDiff } from '../kit/diff';
import { Markdown, Verbatim } from '../kit/text';
import { plain } from '../parts';

/** All that a dialog asks, apart from a form's questions, with nothing cut. */
export function Asked({ dialog, diff }: { dialog: DialogView; diff: OpenDiff }): JSX.Element {
  const { command = dialog.start, plan, details = [], always = [], destructive } = dialog;
  return (
    <>
      {destructive && <p class="notice danger">{plain(sentence(`Destructive: ${destructive}`))}</p>}
      {cautionsOf(dialog).map((caution) => (
        <p key={caution} class="notice">
          {plain(caution)}
        </p>
      ))}
      {command !== undefined && <Verbatim text={command} />}
      <Diff diff={diff} />
      {plan && (
        <div class="card">
          <Markdown text={plan} />
        </div>
      )}
      {details.map(({ name, value }) => (
        <div key={name}>
          <small>{plain(name)}</small>
          {value.includes('\n') ? <Verbatim text={value} /> : <p class="as-typed">{plain(value)}</p>}
        </div>
      ))}
      {always.length > 0 && (
        <div>
          <small>Allowing it always would</small>
          {always.map((grant) => (
            <p key={grant}>{plain(grant)}</p>
          ))}
        </div>
      )}
    </>
  );
}
