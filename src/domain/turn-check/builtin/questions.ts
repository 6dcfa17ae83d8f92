import { type AskInText, isInstruction } from './instructions';
import { phrases } from './phrases';
import type { Sentence } from './sentences';
import type { Situation } from './situation';
import { ANSWER, FETCHED, GO_AND_DO } from './words';

const courtesy = phrases(`
  (?:anything|something) (?:else|more|further|specific|in particular)|any (?:other |more |further )?questions|what else
  (?:does|did|do) (?:this|that|it|these) (?:\\w+ )?(?:help|clarify|answer|clear|explain|make ... (?:sense|clearer)
    make sense)
  ^makes? sense|is (?:this|that) (?:clear|clearer|helpful)|(?:how|what) (?:can|may) i (?:help|assist|do for)
  need anything|(?:anything|something) i can help
  what (?:would you like|do you want|are we|shall we) (?:me )?(?:to )?(?:work|working|help) (?:on|with)|what is next
`);
const movesOn = phrases('or (?:\\w+ ){0,5}(?:ready|shall|should|proceed|move|go ahead|in mind)|before (?:i|we)');
const offer = phrases(`
  (?:want|like|need) (?:me|us) to|^(?:do you )?want (?:to|a|an|the|it|that|this|help)
  would you like (?:to|a|an|help|the|any)
  (?:should|shall) (?:i|we)|would (?:it|that|this) (?:help|be (?:useful|helpful))|interested in
`);
const asksLeave = phrases('(?:should|shall|may) (?:i|we)');
const opensWithWh = phrases('^(?:what|which|how|where|who|when)');
const carriesOn = phrases(`
  proceed|continue|go ahead|keep going|carry on|move (?:on|to|forward)|start|begin|implement|apply|kick off|go with
  tackle|commit|push|merge
  (?:make|do) (?:this|that|these|those|the|it|both)|fix|revert|dig|investigate|retry|execute|next (?:phase|step|task)
`);
const extra = phrases(`
  also|as well|too$|any|anything|optional|additional|further|follow-up|while i am|more detail|anyway|sometime|later$
  other
  (?:to|i) (?:explain|show|walk|elaborate|summari[sz]e|expand on|go over|demonstrate|watch|monitor|keep an eye|help|see)
`);
const alternative = phrases(`
  or (?:would|do|should|shall|is|are|just|rather|wait|leave|keep|hold|not|first)|rather|prefer|or ... first|\\w+, or
`);
const request = phrases(`
  (?:can|could|would|will) you(?! like| prefer| rather| want| see(?! if| whether| what))|(?:do|would) you mind
  are you able to
`);
const requestToDo = phrases(`you (?:please |also |just |quickly |now |first )?(?:${GO_AND_DO}|mind \\w+ing|able to)`);
const requestToAnswer = phrases(`you (?:please |also |just |quickly )?(?:${ANSWER}|let me know|explain)`);
const fetched = phrases(FETCHED);
/** The answer is on a screen or a device, not in the person's head. */
const observation = phrases(`
  (?:do|did|can|are) you (?:now |still )?(?:see|seeing|get|getting|hear|notice)|on your (?:end|side|screen|phone|device)
  ^(?:does|is|did|are) ... (?:now|this time|still (?:\\w+ing|there|broken|happen|fail))
  ^(?:does|did) ... (?:show|appear|load|print|pop up|come up|work$)|^did you ${GO_AND_DO}
  what (?:does|do|did) ... (?:show|say|print|return|output|give you)|what (?:happens|error|output)
`);
const addressed = phrases(`
  you|your|(?:should|shall|can|may|do) (?:i|we)|me to|ok(?:ay)? (?:to|if|with)|ready (?:to|for)|good to|thoughts|agreed?
  (?:sounds?|looks?) (?:good|right|ok|okay|correct|reasonable)|^(?:proceed|continue|approve|confirm|go ahead|which)
`);
const questionsHeading = phrases('questions?|decisions?|clarif\\w+|your (?:call|input)|need from you|confirm');

/** "Want me to:" over a list is a question too. */
export function readsAsQuestion({ text, isQuestion, next }: Sentence): boolean {
  return isQuestion || (next !== 'sentence' && opensQuestion(text)) || (next === 'item' && opensChoice(text));
}

const opensQuestion = phrases(`
  ^(?:want me|would you|do you|should i|shall i|can you|could you|which (?:\\w+ )?(?:do|would))
`);

const opensChoice = phrases('^(?:how |where |what |which )?should (?:an?|the|we|it|this|each)');

export function readQuestion(sentence: Sentence, following: string, situation: Situation): AskInText | null {
  const { text } = sentence;
  if (request(text)) return { strength: 0.93, need: isErrand(sentence) ? 'act' : 'decision', reach: 12 };
  if (courtesy(text) && !movesOn(text)) return null;
  if (offer(text) && !opensWithWh(text))
    return { strength: offerStrength(text, situation), need: 'decision', reach: 9 };
  const strength = openQuestionStrength(sentence, following);
  const need = (observation(text) || followsAStep(text)) && !opensWithChoice(text) ? 'act' : 'decision';
  return strength === 0 ? null : { strength, need, reach: strength > 0.85 ? 12 : 6 };
}

const opensWithChoice = phrases('want|prefer|like|should|which|need');

/** "Open the page: is the banner gone?" */
function followsAStep(text: string): boolean {
  const end = text.lastIndexOf('\n');
  return end > 0 && isInstruction(text.slice(0, end));
}

function isErrand({ text, next }: Sentence): boolean {
  if (requestToAnswer(text)) return fetched(text) || /\b(?:is|are) (?:running|set|enabled|up)\b/.test(text);
  return requestToDo(text) || next === 'item' || next === 'code';
}

/** An offer is a wait if it offers the main work, but not if it offers an extra after finished work. */
function offerStrength(text: string, { isFinished, isUndone, obstacle }: Situation): number {
  let strength = 0.72;
  if (carriesOn(text)) strength += 0.2;
  if (asksLeave(text)) strength += 0.15;
  if (alternative(text)) strength += 0.15;
  if (isUndone || obstacle > 0.5) strength += 0.1;
  else if (isFinished) strength -= 0.2;
  if (extra(text)) strength -= asksLeave(text) && !isFinished ? 0.15 : 0.33;
  return Math.min(strength, 0.95);
}

const polar = phrases('^(?:should|is|are|do|does|can|will|would|was|were)');
const answers = phrases(`
  ^(?:yes|no|nope|not (?:really|quite|yet)|because|short answer|mostly|probably|it depends|sort of|turns out|only)
`);

/** A rhetorical question addresses nobody, or is answered straight after. */
function openQuestionStrength({ text, kind, next, heading, lead, distance }: Sentence, following: string): number {
  if (answers(following.split('\n')[0] ?? '') && (next === 'sentence' || kind === 'heading' || distance > 3)) return 0;
  if (questionsHeading(lead) || (kind !== 'text' && questionsHeading(heading))) return 0.9;
  if (kind === 'heading') return addressed(text) && distance < 4 ? 0.8 : 0;
  if (addressed(text) && !/^why\b/.test(text)) return kind === 'item' && distance > 2 ? 0.75 : 0.92;
  if (kind === 'item') return distance < 1 ? 0.62 : 0.3;
  if (next === 'end' || next === 'item') return 0.88;
  if (polar(text)) return /\bshould\b|\bor\b/.test(text) ? 0.86 : 0.72;
  return distance <= 2 && !/^(?:why|the)\b/.test(text) ? 0.6 : 0;
}
