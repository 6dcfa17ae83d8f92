import type { Ask } from './ask';
import { phrases } from './phrases';
import type { Sentence } from './sentences';
import type { Situation } from './situation';
import { GO_AND_DO } from './words';

/** Many of these verbs are nouns too: "Build finished", "Run 3 is green", "Fix:". */
const NOT_A_COMMAND =
  '(?! (?:of|\\d+|(?:\\w+ )?(?:is|are|was|were|has|have|done|complete|running|continuing|pending|in progress|[a-z]{3,}ed$))\\b|[-\x27]|$)';

const imperative = phrases(`
  ^(?:please )?(?:go )?${GO_AND_DO}\\b${NOT_A_COMMAND}|^(?:run|reboot|restart|execute|try|log in|sign in)$
`);
const insists = phrases(`
  please (?:\\w+ly |either |now |go |also )?${GO_AND_DO}|(?:need|needs|like|want) you to|only you can
`);
const duty = phrases(`
  you (?:will |would )?(?:still |now |just |first |also |then )?(?:need|have) to|you must|you will need (?:a|an|the)
  (?:someone|an admin|an owner|a maintainer|a human) ... (?:needs|has|will need|must)|needs? a human
  (?:has|have|needs?|must)(?: to)? be ... (?:by you|manually|by hand|first)|(?:steps?|left|commands?) for you
  manual (?:\\w+ )?(?:is )?(?:required|needed)|(?:reboot|restart|re-?login|logout) (?:is )?(?:required|needed)
`);
/** "You need to run this", against "you will need to sign in" some day. */
const isDueNow = phrases(`
  ^you (?:now |just |still )?(?:need to|have to|must) ${GO_AND_DO}|need to (?:run|do) (?:this|these|the following)
`);
const handsOverCommand = phrases(`
  commands?|run|execute|script|yourself|manually|steps|terminal|^to (?:finish|complete|apply|fix|continue)
`);
const byHand = phrases(`
  yourself|manually|by hand|sudo|reboot|log (?:in|out)|sign in
  (?:in|from|on) (?:your|a|another) (?:\\w+ )?(?:terminal|shell|browser|phone|device|machine|end)
`);
const suggests = phrases(`you (?:can|could|should) (?:either |just )?${GO_AND_DO}`);
const retries = phrases('again|retry|re-?run');
const ownPlan = phrases('i will|i would|i can|me to|i (?:could|plan|propose)|plan|proposed|changes|what i|fix(?:es)?$');
const howTo = phrases(`
  to (?:watch|follow|monitor|use|undo|revert|roll back|disable|cancel|stop|toggle|customi[sz]e)|usage|how (?:to|it)
  examples?
`);

export function isInstruction(text: string): boolean {
  return imperative(text);
}

/** An instruction is often only how-to. It is a wait when the agent insists or is stuck. */
export function readInstruction(sentence: Sentence, { isFinished, obstacle }: Situation): Ask | null {
  const { text, kind, next } = sentence;
  if (insists(text))
    return {
      strength: (isFinished ? 0.75 : 0.85) * (kind === 'item' ? 0.85 : 1),
      need: 'act',
      isRequired: next === 'code',
      reach: 13,
    };
  let strength = plainStrength(sentence, obstacle);
  if (strength === 0) return null;
  if (byHand(text)) strength += 0.15;
  if (retries(text)) strength += 0.1;
  if (next === 'code') strength += 0.05;
  if (isFinished) strength -= 0.1;
  if (obstacle > 0.3) strength += obstacle > 0.45 ? 0.4 : 0.25;
  const need = /\bto (?:decide|choose|pick)\b/.test(text) ? 'decision' : 'act';
  return {
    strength: Math.min(strength, 0.9),
    need,
    isRequired: duty(text) && (next === 'code' || next === 'item' || (isDueNow(text) && !/^to /.test(text))),
    reach: 12,
  };
}

function plainStrength({ text, kind, lead, next }: Sentence, obstacle: number): number {
  if (howTo(text) || howTo(lead) || /^if /.test(lead)) return 0;
  if (duty(text)) return isDueNow(text) ? 0.62 : 0.54;
  if (ownPlan(text) || ownPlan(lead)) return 0;
  if (obstacle > 0.45 && suggests(text)) return 0.3;
  if (imperative(text)) return kind === 'item' ? 0.25 : 0.35;
  return obstacle > 0.4 && next === 'code' && handsOverCommand(text) ? 0.3 : 0;
}
