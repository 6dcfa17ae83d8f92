import { ANSWER, GO_AND_DO, I_WILL, ONCE, phrases } from './phrases';
import { type AskInText, fetched, isInstruction, readRequest, type Wanted } from './requests';
import { nearness, type Sentence, toSentences } from './sentences';
import { readSituation, type Situation } from './situation';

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
const opensWithChoice = phrases('want|prefer|like|should|which|need');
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
const opensQuestion = phrases(`
  ^(?:want me|would you|do you|should i|shall i|can you|could you|which (?:\\w+ )?(?:do|would))
`);
const opensChoice = phrases('^(?:how |where |what |which )?should (?:an?|the|we|it|this|each)');
const polar = phrases('^(?:should|is|are|do|does|can|will|would|was|were)');
const answers = phrases(`
  ^(?:yes|no|nope|not (?:really|quite|yet)|because|short answer|mostly|probably|it depends|sort of|turns out|only)
`);
const questionsHeading = phrases('questions?|decisions?|clarif\\w+|your (?:call|input)|need from you|confirm');

/** "Want me to:" over a list is a question too. */
export function readsAsQuestion({ text, isQuestion, next }: Sentence): boolean {
  return isQuestion || (next !== 'sentence' && opensQuestion(text)) || (next === 'item' && opensChoice(text));
}

export function readQuestion(sentence: Sentence, following: string, situation: Situation): AskInText | null {
  const { text, next } = sentence;
  if (request(text)) {
    const isErrand = requestToAnswer(text)
      ? fetched(text) || /\b(?:is|are) (?:running|set|enabled|up)\b/.test(text)
      : requestToDo(text) || next === 'item' || next === 'code';
    return { strength: 0.93, need: isErrand ? 'act' : 'decision', reach: 12 };
  }
  if (courtesy(text) && !movesOn(text)) return null;
  if (offer(text) && !opensWithWh(text))
    return { strength: offerStrength(text, situation), need: 'decision', reach: 9 };
  const strength = openQuestionStrength(sentence, following);
  // "Open the page: is the banner gone?"
  const followsAStep = text.includes('\n') && isInstruction(text.slice(0, text.lastIndexOf('\n')));
  const need = (observation(text) || followsAStep) && !opensWithChoice(text) ? 'act' : 'decision';
  return strength === 0 ? null : { strength, need, reach: strength > 0.85 ? 12 : 6 };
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

interface WeighedAsk extends AskInText {
  /** The ask's strength, reduced by its distance from the end. */
  weight: number;
  sentence: Sentence;
}

const resumes = phrases(`
  ${ONCE} ... ${I_WILL}|^then ${I_WILL}|${I_WILL} ... ${ONCE}|(?:am|is) waiting|i will (?:wait|be watching|watch)
  ^i will (?:take it from|carry on|continue|pick (?:it )?up from)
  (?:that|this|output|it) will (?:tell|show|let|give|help) (?:me|us)
`);

export function findAsks(sentences: Sentence[], situation: Situation): WeighedAsk[] {
  const resumption = situation.isRunning ? undefined : sentences.findLast(({ text }) => resumes(text));
  const asks: WeighedAsk[] = [];
  let inOptions = false;
  for (const [index, sentence] of sentences.entries()) {
    const isQuestion = readsAsQuestion(sentence);
    if (sentence.kind !== 'item') inOptions = isQuestion;
    // A list that ends in "Which do you prefer?" lists choices, even where they read as commands.
    const afterList = sentence.kind === 'item' ? sentences.slice(index).find(({ kind }) => kind !== 'item') : undefined;
    const isOption = inOptions || (afterList?.isQuestion && afterList.text.startsWith('which '));
    if (!isQuestion && isOption) continue;
    const following = sentences[index + 1]?.text ?? '';
    const ask = isQuestion ? readQuestion(sentence, following, situation) : readRequest(sentence, situation);
    if (!ask) continue;
    // "Restart it. Once that is done, I will retry": if nothing runs, the agent waits for that step.
    const gap = resumption ? sentence.distance - resumption.distance : 0;
    const isAwaited = ask.need === 'act' && gap > 0 && gap <= (sentence.kind === 'item' ? 1.5 : 3);
    const strength = isAwaited ? Math.max(ask.strength, 0.8) : ask.strength;
    asks.push({ ...ask, weight: strength * nearness(sentence, ask.reach), sentence });
  }
  return asks;
}

/** For a text known to be a wait: is a typed reply enough, or must the person go and do something? */
export function placeWait(text: string): { choice: Wanted; confidence: number } {
  const sentences = toSentences(text);
  if (sentences.length === 0) return { choice: 'decision', confidence: 0 };
  const situation = readSituation(sentences);
  const questions = sentences.filter(({ isQuestion }) => isQuestion);
  // A form is a question and then its options, often without bullets. "Run the migration" there is a choice.
  const isForm = sentences[0]?.isQuestion && sentences.every(({ next }) => next !== 'code');
  const asks = findAsks(isForm ? questions : sentences, situation);
  const decision = support(asks, 'decision');
  const act = Math.max(support(asks, 'act'), situation.obstacle * 0.75);
  const isAsked = asks.length > 0 || questions.length > 0;
  if (Math.max(act, decision) < 0.2) return { choice: 'decision', confidence: isAsked ? 0.7 : 0.5 };
  const confidence = Math.min(0.95, 0.66 + 0.3 * Math.abs(act - decision));
  return { choice: act > decision ? 'act' : 'decision', confidence: Math.round(confidence * 100) / 100 };
}

/** Where a message asks for both, the later ask counts for more, unless the earlier one is required. */
function support(asks: WeighedAsk[], need: Wanted): number {
  const weights = asks
    .filter((ask) => ask.need === need)
    .map((ask) => (ask.isRequired ? ask.weight + 0.4 : ask.weight * nearness(ask.sentence, 12)));
  const [first = 0, second = 0] = weights.toSorted((a, b) => b - a);
  return first + 0.2 * second;
}
