import { type AskInText, isInstruction, readInstruction, type Wanted } from './instructions';
import { phrases } from './phrases';
import type { Sentence } from './sentences';
import type { Situation } from './situation';
import { ANSWER, FETCHED, GO_AND_DO, I_WILL, ONCE, RULING, TELL, WENT_AND_DID } from './words';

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
const fetched = phrases(FETCHED);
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
  if (thenIWill(text) && isCue(text.slice(0, text.search(/\b(?:i|we) (?:will|can|am going)/)))) return 0.88;
  return awaitsReview(text) ? 0.72 : 0;
}

function isCue(text: string): boolean {
  return isInstruction(text) || answerFirst(text);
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
