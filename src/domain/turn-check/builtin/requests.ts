import { ANSWER, FETCHED, GO_AND_DO, I_WILL, ONCE, phrases, RULING, TELL, WENT_AND_DID } from './phrases';
import type { Sentence } from './sentences';
import type { Situation } from './situation';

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
  const { text, kind, next, lead, heading } = sentence;
  const { isFinished, obstacle } = situation;
  if (insists(text)) {
    const strength = (isFinished ? 0.75 : 0.85) * (kind === 'item' ? 0.85 : 1);
    return { strength, need: 'act', isRequired: next === 'code', reach: 13 };
  }
  let strength = plainStrength(sentence, obstacle);
  if (strength === 0) return null;
  const isAssigned = kind === 'item' && (assigns(lead) || assigns(heading));
  if (isAssigned && !/\b(?:optional|if|nothing)\b/.test(lead)) strength += 0.6;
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

/** If no work is reported finished, a step given to the person is what the turn waits for. */
function guidance({ text, kind, lead }: Sentence, { isFinished, isTroubled }: Situation): number {
  if (isFinished) return observes(text) && /\b(?:i|me|send|paste|share)\b/.test(text) ? 0.45 : 0;
  if (forSomeDay(text) || forSomeDay(lead)) return 0;
  if (kind === 'item' && !isInstruction(lead) && !invitesSteps(lead)) return 0;
  if (observes(text)) return 0.4;
  return (handsOn(text) || inTheMoment(text) ? 0.32 : 0) + (isTroubled ? 0.15 : 0);
}

function plainStrength({ text, kind, lead, next }: Sentence, obstacle: number): number {
  if (howTo(text) || howTo(lead) || lead.startsWith('if ') || fallsBack(text)) return 0;
  if (duty(text)) return isDueNow(text) ? 0.62 : 0.54;
  if ((ownPlan(text) && !observes(text) && !inTheMoment(text)) || ownPlan(lead)) return 0;
  if (obstacle > 0.45 && suggests(text)) return 0.3;
  if (isInstruction(text)) return kind === 'item' ? 0.25 : 0.35;
  return obstacle > 0.4 && next === 'code' && handsOverCommand(text) ? 0.3 : 0;
}

/** An optional invitation: the agent does not wait for a reply. */
const optional = phrases(`
  (?:if|should) you (?:ever |still |do |would )?(?:want|like|prefer|need|rather|wish|hit|run into|notice)
  if you have (?:any|other|more|questions)|unless (?:you|i hear|told)|feel free|optional(?:ly)?|any ?time|happy to
  if (?:needed|desired|necessary|useful|helpful|anything|something|not|there|any)|you (?:may|might) want
  when(?:ever)? you (?:want|like|need)|no (?:action|input|need|decision)|(?:in the|for) future|next time
  nothing ... (?:from you|on you|for you|your (?:end|side|part|input|attention))|not (?:need|waiting on|blocked on)
  if ... (?:still|again|persists?|recurs|comes back|breaks|fails|does not|looks off)|otherwise|(?:anything|what) else
`);
const awaitsPerson = phrases(`
  (?:waiting|(?:will|^|let me) ?wait|standing by|holding|paused?|pausing|blocked) (?:\\w+ )?(?:for|on|until) (?:you
    your)
  (?:awaiting|awaits?|pending|needs?) (?:your|you to|you$)|(?:is|are|still) (?:up to|with|on) you$|over to you
  (?<!per )your (?:call|move|choice|decision|turn)$|is your (?:call|decision)|for you to (?:make|decide|call)|leave ... to you$
  yours to (?:make|decide|call|do|run|merge)
  (?:on|without|get|have|want|like|requires?) your (?:explicit )?${RULING}
  (?:awaiting|(?:waiting|standing by|holding) (?:for|on)) (?:\\w+ )?(?:approval|confirmation|decision|go-ahead
    instructions|sign-off)
  i will not ... without (?:a|an|your) (?:yes|${RULING})|(?:the \\w+|it) is waiting for (?:it|that)$
  (?:i|we) (?:still |just |will |do |only )?need ... (?:from you|to (?:continue|proceed|go on)|before i)|need from you
  ^need ... from you
  i (?:will )?need (?:to know|a decision|clarification|(?:more|some|a few|the following|two|three) (?:info|context
    detail|thing|answer)\\w*)|until i (?:know|hear)
  (?:i|we) need (?:those|these|that|both) ... before
  take your time|(?:open|opened) ... for (?:you to|your review|review)|(?<!any (?:\\w+ )?)(?:questions?|decisions?) for you
  ^(?:action|decision|input|approval)s? (?:needed|required)
  ^(?:one|two|three) (?:open |remaining )(?:question|decision)s?
`);
const awaitsReview = phrases(`
  ready for (?:feedback|your (?:review|approval|feedback|sign-?off)|you to (?:review|approve))
`);
const reportBack = phrases(`
  ${TELL} (?:\\w+ )?(?:what|which|when|once|after|whether|how|where|who|your|the|as soon as)|(?:and|then) ${TELL}$
  ^point me|^(?:paste|type) (?:what|whatever|quote)
  (?:^|please |and |then )(?:paste|send|share|post|drop|give) (?:me|back|your|(?:it|that|them) (?:here|back|over))
  (?:^|please |and |then )(?:paste|send|share) (?:the|any|its) (?:\\w+ ){0,2}(?:${FETCHED}|response|contents|here)
  ^(?:reply|respond|answer|say) (?:with |back )?(?:quote|snippet|yes|go|when|once|which|\\d)|${ONCE} ... ${TELL}
`);
const gate = phrases(`
  (?:(?:let me know|tell me)|please|^review|^confirm) ... before (?:i|we)|before (?:i|we) ... (?:${TELL}|please)
`);
const approvalThenStart = phrases(`
  if (?:that|this|the)(?: \\w+)? (?:works for you|sounds|looks) ... and ${I_WILL}
  if you (?:agree|approve|are (?:happy|ok|okay|good|fine)) ... and ${I_WILL}
`);
const iWill = phrases(`${I_WILL}|ready to (?:proceed|start|continue|implement)|let us`);
const oncePerson = phrases(`
  ${ONCE} you(?! (?:want|need|like|run into))
  ${ONCE} (?:i|we) (?:have|get|know|hear|understand|receive) ... (?:you|your)
  ${ONCE} (?:i have|i get|i know) (?:that|those|these|the answers?)|${ONCE} (?:confirmed|approved)|with your ${RULING}
  if you (?:can |could )?(?:${ANSWER}|agree|are (?:ok|okay|happy|good|fine)|grant|run|log in|add|set)
  if (?:that|this|the plan|it all)(?: \\w+)? (?:sounds|looks|works for)
`);
const thenIWill = phrases(`(?:and|then|so|so that) ${I_WILL}`);
const answerFirst = phrases(`^(?:${ANSWER}|type|let me know)`);
const pleaseAnswer = phrases(`
  please (?:\\w+ly )?${ANSWER}|^(?:confirm|approve|choose|pick|decide) (?:which|whether|one$|an option|and|if|how|to|when|once)
`);
/** Not "let me know if it still fails", which is how a finished fix signs off. */
const tellWhether = phrases(`
  tell me if(?! you| any)|let me know if(?! you| any| there| something| not|.*(?:still|again|persist))
`);
const onceSupplied = phrases(`
  ${ONCE} ... (?:is|are|been) (?:added|set|granted|enabled|installed|configured|in place|authori[sz]ed|unlocked
    connected|plugged)
`);
const tellIfItWorks = phrases(`
  ${TELL} if (?:it|that|this|the \\w+) (?:now )?(?:works|worked|fixe[sd]|shows|appears|loads)
`);
const smallTalk = phrases(`${TELL} (?:what you think|your thoughts|what you would like to (?:do|work on|tackle) next)`);
const onTop = phrases('^if you ... i can ... (?:too|as well)$');
const sayTheWord = phrases('say (?:the word|so)|just ask');
const goAhead = phrases(`
  (?:to|i will|i can|should) (?:proceed|go ahead|implement|apply|start|continue|make (?:the|these|those|that))|^confirm$
  i can do (?:that|this|it)
`);
const wantsLeave = phrases('if you (?:would like|want) (?:me )?to (?:proceed|go ahead)');
export const fetched = phrases(FETCHED);
const errand = phrases(`
  (?:you|you have|you are|you to|please) (?:\\w+ly )?(?:${GO_AND_DO}|${WENT_AND_DID}|approve it)
  ${ONCE} (?:it is |that is )?${WENT_AND_DID}|ready to (?:test|try|run)|reviewing|review|comments|after \\w+ing|manual
  ${ONCE} (?:the|it|that) ... ${TELL}|${TELL} ${ONCE} (?:the|it|that)
`);
const elsewhere = phrases(`
  (?:approv\\w+|confirm\\w*|accept) (?:\\w+ ){0,3}(?:in|on) (?:the |your )?(?:\\w+ )?(?:ui|browser|dashboard|phone|console)
  your (?:\\w+ and )?merge
`);
const ruling = phrases(`
  (?:your|a|the) ${RULING}|you (?:choose|pick|decide|approve|agree|prefer|want|would|think|are (?:ok|okay|happy))
  which|whether to|questions?|decisions?|to (?:proceed|continue|go ahead)|up to you|sounds|need to know|changes
`);

/** The request in a sentence that is not a question. */
export function readRequest(sentence: Sentence, situation: Situation): AskInText | null {
  const { text, kind } = sentence;
  if (gate(text)) return { strength: 0.8, need: needOf(text.replace(/^(?:please )?(?:review|look)\b/, '')), reach: 8 };
  if (approvalThenStart(text)) return { strength: 0.8, need: 'decision', reach: 8 };
  if (sayTheWord(text) && !oncePerson(text)) return readOffer(text, situation);
  if (smallTalk(text) && situation.isFinished && !situation.isUndone) return null;
  if (situation.isFinished && onTop(text)) return null;
  const firm = withoutOptional(text);
  const strength = firm && demandStrength(firm);
  if (strength)
    return { strength: strength * (kind === 'item' ? 0.87 : 1), need: needOf(firm), reach: iWill(firm) ? 13 : 9 };
  if (text === 'let me know' && !situation.isFinished) return { strength: 0.8, need: null, reach: 6 };
  if (tellWhether(text) && isInstruction(firm)) return { strength: 0.75, need: 'act', reach: 6 };
  if (tellIfItWorks(text)) return { strength: 0.55, need: 'act', reach: 6 };
  if (!situation.isRunning && onceSupplied(firm) && iWill(firm)) return { strength: 0.72, need: 'act', reach: 6 };
  return (firm && readInstruction({ ...sentence, text: firm }, situation)) || readOffer(text, situation);
}

/** The sentence up to its first optional clause. */
function withoutOptional(text: string): string {
  const clauses = text.replace(/,? (?:and |or )?(?=(?:let me know|tell me) if)|,? or (?=if )/, '\n').split('\n');
  const end = clauses.findIndex((clause) => optional(clause) || /\b(?:let me know|tell me) if\b/.test(clause));
  return (end === -1 ? clauses : clauses.slice(0, end)).join('\n');
}

function demandStrength(text: string): number {
  // In "I will report back and share the results", the verbs are the agent's own.
  const toPerson = text.replace(
    /(?:^|\b(?:i|we|they|it|and) )(?:will|would)\b.*|\b(?:they|it|both|all|\w+s) report back|\bwill (?:tell|show|ping) me.*/gm,
    '',
  );
  if (awaitsPerson(text) || reportBack(toPerson) || pleaseAnswer(toPerson)) return 0.9;
  if (oncePerson(text) && iWill(text)) return 0.9;
  const firstStep = thenIWill(text) && text.slice(0, text.search(/\b(?:i|we) (?:will|can|am going)/));
  if (firstStep && (isInstruction(firstStep) || answerFirst(firstStep))) return 0.88;
  return awaitsReview(text) ? 0.72 : 0;
}

/** "I can apply it if you like" is a wait only where that is the whole of the work. */
function readOffer(text: string, { isUndone, isFinished, isRunning }: Situation): AskInText | null {
  if (!(isUndone || wantsLeave(text)) || isFinished || isRunning || /\b(?:unless|otherwise)\b/.test(text)) return null;
  const isOnOffer = sayTheWord(text) || (goAhead(text) && /\bif you\b/.test(text));
  return isOnOffer ? { strength: 0.7, need: 'decision', reach: 5 } : null;
}

function needOf(text: string): Wanted | null {
  if (fetched(text) || isInstruction(text) || /^type snippet|^send (?!me)|\bthe response\b/.test(text)) return 'act';
  if (elsewhere(text) || /^confirm (?:when|once)\b/.test(text)) return 'act';
  if (ruling(text) && !/\b(?:test|run|done|finished)\b/.test(text)) return 'decision';
  if (errand(text)) return 'act';
  return pleaseAnswer(text) ? 'decision' : null;
}
