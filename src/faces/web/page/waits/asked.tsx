import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { DialogView } from '../../../../domain/dialogs/view';
import { sentence } from '../../../../domain/text/words';
import { TOO_LARGE } from '../../../words/dialogs';
import { Diff, type OpenDiff } from '../kit/diff';
import { Markdown } from '../kit/text';
import { plain } from '../parts';

/** Every character counts. A wrapped line is indented, so that it cannot pass for a line of its own. */
export function Verbatim({ text }: { text: string }): JSX.Element {
  return (
    <pre class="verbatim">
      {plain(text)
        .split('\n')
        .map((line, at) => (
          <span key={at}>{`${line}\n`}</span>
        ))}
    </pre>
  );
}

/** Whether each letter of the source is there, in order. The name of a code block's language need not be. */
function showsEveryLetter(source: string, shown: string): boolean {
  let at = 0;
  for (const [letter] of source.replace(/^ *```\w{1,12}$/gm, '').matchAll(/\p{L}/gu)) {
    at = shown.indexOf(letter, at) + 1;
    if (at === 0) return false;
  }
  return true;
}

/** Markdown can drop text, such as a table's extra cells. A plan that would lose any is shown as it was written. */
function Plan({ text }: { text: string }): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  const [isWhole, setWhole] = useState(true);
  useLayoutEffect(() => setWhole(showsEveryLetter(text, box.current?.textContent ?? '')), [text]);
  if (!isWhole) return <Verbatim text={text} />;
  return (
    <div ref={box} class="card">
      <Markdown text={text} />
    </div>
  );
}

/** All that a dialog asks, apart from a form's questions, with nothing cut. */
export function Asked({ dialog, diff }: { dialog: DialogView; diff: OpenDiff }): JSX.Element {
  const { command, plan, details = [], always = [], destructive } = dialog;
  return (
    <>
      {destructive && <p class="notice danger">{plain(sentence(`Destructive: ${destructive}`))}</p>}
      {dialog.tooLarge && <p class="notice">{TOO_LARGE}</p>}
      {command !== undefined && <Verbatim text={command} />}
      <Diff diff={diff} />
      {plan && <Plan text={plan} />}
      {details.map(({ name, value }) => (
        <div key={name}>
          <small>{plain(name)}</small>
          {value.includes('\n') ? <Verbatim text={value} /> : <p class="as-typed">{plain(value)}</p>}
        </div>
      ))}
      {dialog.masked && <p class="notice">A secret in it is shown as [masked].</p>}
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
