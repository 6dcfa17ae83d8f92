import type { AnswerInput } from '../../domain/dialogs/answer';
import type { DialogView } from '../../domain/dialogs/view';

/** An option past these has no key. */
export const OPTION_KEYS = [...'123456789'];

export interface DialogChoice {
  press: string;
  label: string;
  input: AnswerInput;
}

const ALLOW = { decision: 'allow' };
const DENY = { decision: 'deny' };

function offered({ type, always = [], modes = [] }: DialogView): DialogChoice[] {
  if (type === 'form') return [{ press: 'n', label: 'decline', input: DENY }];
  if (type === 'permission')
    return [
      { press: 'y', label: 'allow', input: ALLOW },
      { press: 'n', label: 'deny', input: DENY },
      ...(always.length > 0 ? [{ press: 'a', label: 'always', input: { ...ALLOW, always: true } }] : []),
    ];
  return [
    { press: 'y', label: 'approve', input: ALLOW },
    { press: 'n', label: 'send back', input: DENY },
    ...modes
      .slice(0, OPTION_KEYS.length)
      .map((mode, at) => ({ press: String(at + 1), label: `approve in ${mode}`, input: { ...ALLOW, mode } })),
  ];
}

/** A screen takes no yes until all of it has been in view. A form's labels speak for themselves, unless they have previews. */
export function mustBeSeenWhole({ type, questions = [] }: DialogView): boolean {
  return type !== 'form' || questions.some(({ options }) => options.some(({ preview }) => preview));
}

/** The keys that answer a dialog whole. A form's questions have keys of their own. */
export function dialogChoicesOf(dialog: DialogView): DialogChoice[] {
  return dialog.answerable ? offered(dialog).filter(({ input }) => !dialog.tooLarge || input === DENY) : [];
}
