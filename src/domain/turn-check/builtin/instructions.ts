import { phrases } from './phrases';
import type { Sentence } from './sentences';
import type { Situation } from './situation';
import { GO_AND_DO } from './words';

export type Wanted = 'decision' | 'act';

/** What one sentence asks of the person. */
export interface AskInText {
  /** From 0 to 1: how strongly this sentence would signal a wait if it came last. */
  strength: number;
  /** Null where the sentence does not say what kind of thing is wanted. */
  need: Wanted | null;
  /** The person is told outright to do it, so no reply to a later question will be enough. */
  isRequired?: boolean;
  /** How many sentences may follow before it counts for half. */
  reach: number;
}

/** Many of these verbs are nouns too: "Build finished", "Run 3 is green", "Fix:". */
const NOT_A_COMMAND =
  '(?! (?:of|and \\w+ works|questions?|issues|items|\\d+|(?:\\w+ )?(?:is|are|was|were|has|have|done|complete|running|continuing|pending|in progress|[a-z]{3,}ed$))\\b|[-\x27]|$)';

export const isInstruction = phrases(`
  ^(?:please )?(?:go |go ahead and )?${GO_AND_DO}\\b${NOT_A_COMMAND}
  ^(?:run|reboot|restart|execute|try|log in|sign in)$
`);
const insists = phrases(`
  please (?:\\w+ly |either |now |go |also )?${GO_AND_DO}|(?:need|needs|like|want) you to|only you can
  you are the only one|(?:has|have|needs?) to (?:come from|be) you|needs? your hands
`);
const duty = phrases(`
  you (?:will |would )?(?:still |now |just |first |also |then )?(?:need|have) to|you must|you will need (?:a|an|the)
  (?:someone|an admin|an owner|a maintainer|a human) ... (?:needs|has|will need|must)|needs? a human
  (?:has|have|needs?|must)(?: to)? be ... (?:by you|manually|by hand|first)|(?:steps?|left|commands?) for you
  (?:way|step|option|fix) is for you to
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
/** Physical actions on a screen or device, which never appear in a plan or a commit message. */
const handsOn = phrases(`
  (?:^|and |then |, )(?:click|tap|press|paste|drag|swipe|toggle|unplug|plug|quit|relaunch|scan|visit|go to|head to)
  ^(?:log|sign) (?:back )?in|^type snippet|^take a screenshot|^open (?:a |your |the )?(?:terminal|browser|url)
  in (?:a|another|your) (?:\\w+ )?terminal
  ^(?:put|fix|edit|replace) (?:this|these|it)|follow the (?:steps|prompts)|enter the (?:code|password|pin)
`);
/** Said to someone who is following along now. */
const inTheMoment = phrases(
  `^go ahead and|^try (?:this|these)$|^run (?:this|these)|your turn|^restart (?:cursor|this session)`,
);
/** The step is a test, and only the person will see how it comes out. */
const observes = phrases(`
  (?:^|and |then |to )(?:see|check) (?:if|whether|what)|so (?:that )?(?:i|we) can|^ask me to
  and (?:send|show|paste|share|post) (?:me|over|back|the)
`);
const forSomeDay = phrases('^to (?!finish|complete|apply|fix|continue|proceed|unblock|confirm|verify|do)\\w+|^if');
/** Other lists of commands describe a script, a test or a review's advice. */
const invitesSteps = phrases('^(?:now|next steps?|steps?(?: \\d+)?)$|do (?:this|these|the following)|you|your');
/** A step for a hypothetical case. Excludes "if you have not already". */
const fallsBack = phrases('^if (?!you|not|so)');
/** The title of a list of steps that are the person's to take. */
const assigns = phrases(`
  (?:what )?(?:you|i need you) (?:still |now )?(?:need|have) to do|(?:items?|steps?|left|to-?dos?|actions?) for you
  (?:left|remaining|needed|to do) on your (?:side|end)|^your (?:turn|part|steps|actions?|to-?dos?)|you do this
  (?:human|manual|user) (?:verification|action|step)s? (?:needed|required)|^action (?:required|needed)|your hands
`);
const suggests = phrases(`you (?:can|could|should) (?:either |just )?${GO_AND_DO}`);
const retries = phrases('again|retry|re-?run');
const ownPlan = phrases('i will|i would|i can|me to|i (?:could|plan|propose)|plan|proposed|changes|what i|fix(?:es)?$');
const howTo = phrases(`
  to (?:watch|follow|monitor|use|undo|revert|roll back|disable|cancel|stop|toggle|customi[sz]e)|usage|how (?:to|it)
  examples?
`);

/** An instruction is often only how-to. It is a wait when the agent insists or is stuck. */
export function readInstruction(sentence: Sentence, situation: Situation): AskInText | null {
  const { text, kind, next } = sentence;
  const { isFinished, obstacle } = situation;
  if (insists(text)) {
    const strength = (isFinished ? 0.75 : 0.85) * (kind === 'item' ? 0.85 : 1);
    return { strength, need: 'act', isRequired: next === 'code', reach: 13 };
  }
  let strength = plainStrength(sentence, obstacle);
  if (strength === 0) return null;
  if (isAssigned(sentence)) strength += 0.6;
  if (isInstruction(text)) strength += guidance(sentence, situation);
  if (byHand(text)) strength += 0.15;
  if (retries(text)) strength += 0.1;
  if (next === 'code') strength += 0.05;
  if (isFinished) strength -= 0.1;
  if (obstacle > 0.3) strength += obstacle > 0.45 ? 0.4 : 0.25;
  const need = /\bto (?:decide|choose|pick)\b/.test(text) ? 'decision' : 'act';
  const isRequired = duty(text) && (next === 'code' || next === 'item' || (isDueNow(text) && !/^to /.test(text)));
  return { strength: Math.min(strength, 0.9), need, isRequired, reach: 12 };
}

function isAssigned({ kind, lead, heading }: Sentence): boolean {
  return kind === 'item' && (assigns(lead) || assigns(heading)) && !/\b(?:optional|if|nothing)\b/.test(lead);
}

/** If no work is reported finished, a step given to the person is what the turn waits for. */
function guidance({ text, kind, lead }: Sentence, { isFinished, isTroubled }: Situation): number {
  if (isFinished) return observes(text) && /\b(?:i|me|send|paste|share)\b/.test(text) ? 0.45 : 0;
  if (forSomeDay(text) || forSomeDay(lead)) return 0;
  if (kind === 'item' && !isInstruction(lead) && !invitesSteps(lead)) return 0;
  if (observes(text)) return 0.4;
  return (handsOn(text) || inTheMoment(text) ? 0.32 : 0) + (isTroubled ? 0.15 : 0);
}

function isLive(text: string): boolean {
  return observes(text) || inTheMoment(text);
}

function plainStrength({ text, kind, lead, next }: Sentence, obstacle: number): number {
  if (howTo(text) || howTo(lead) || lead.startsWith('if ') || fallsBack(text)) return 0;
  if (duty(text)) return isDueNow(text) ? 0.62 : 0.54;
  if ((ownPlan(text) && !isLive(text)) || ownPlan(lead)) return 0;
  if (obstacle > 0.45 && suggests(text)) return 0.3;
  if (isInstruction(text)) return kind === 'item' ? 0.25 : 0.35;
  return obstacle > 0.4 && next === 'code' && handsOverCommand(text) ? 0.3 : 0;
}
