import { type Judgement, MIN_CONFIDENCE, type Verdict } from '../verdict';
import { findAsks } from './asks';
import { DELEGATE, JOB, ONCE, oneOf, phrases } from './phrases';
import { closingStatements, combine, nearness, type Sentence, toSentences } from './sentences';
import { liveStatements, namesOwnJob, readSituation, runningStrength } from './situation';

interface TurnReading extends Judgement {
  /** The work went to a worker that this agent will not follow. The verdict is then `done`. */
  isHandoff: boolean;
}

/** Reads the last message of a turn. An ask outranks a handoff, which outranks the agent's own work. */
export function classifyTurn(text: string): TurnReading {
  const sentences = toSentences(text);
  if (sentences.length === 0) return reading('done', 0);
  const situation = readSituation(sentences);
  const { obstacle, isRunning } = situation;
  const asked = combine(findAsks(sentences, situation).map((ask) => ask.weight));
  if (asked >= MIN_CONFIDENCE) return reading(obstacle >= 0.45 ? 'blocked' : 'needs_input', asked);
  if (isHandoff(sentences)) return { ...reading('done', 0.9), isHandoff: true };
  const parked = parkedConfidence(sentences);
  const working = workingConfidence(sentences);
  if (parked >= MIN_CONFIDENCE) return reading(isRunning ? 'working' : 'parked', parked);
  // Running work outranks a mild obstacle, but not "I cannot continue until…".
  const isStopped = obstacle >= MIN_CONFIDENCE && !isRunning && (obstacle > 0.75 || !isFollowing(sentences));
  if (isStopped) return reading('blocked', obstacle);
  if (working >= MIN_CONFIDENCE) return reading('working', working);
  return reading('done', 0.95 - 0.6 * Math.max(asked, working, parked, obstacle));
}

function reading(verdict: Verdict, confidence: number): TurnReading {
  return { verdict, confidence: Math.round(confidence * 100) / 100, isHandoff: false };
}

const ENDS =
  '(?:finish|complete|land|return|report|come|arrive|exit|end|pass|settle|fire|clear|succeed|wrap)(?:e?s|ed|d)?';
const COUNT = '(?:\\d+|one|two|three|four|five|six|seven|eight|nine|ten)';

const waits = phrases(`
  (?:^|i am |we are )(?:still |now )?(?:just |only )?(?:waiting (?:\\w+ )?(?:for|on|until|to)|waiting$|awaiting
    standing by for)
  ^[^,\\n]{0,50}(?:,| and) (?:waiting (?:for|on)|awaiting)|^continuing to (?:wait|hold|poll|watch|monitor)
  (?:i will|let me|^will|going to|let us) (?:now |just |keep |continue to )?(?:wait|waiting|hold|stand by|await
    pause here)
  ^(?:pausing|holding|idling|yielding)(?:$| here| until| while| for| off)|^nothing (?:\\w+ ){0,4}(?:until|till|but (?:wait|let))
  ^(?:i am )?(?:holding|deferring|leaving|keeping) ... until ... ${ENDS}|^holding ... for the (?:other|rest|remaining|last)
  ^(?:still )?(?:monitoring|watching|polling) (?:it|the|for|ci|both|them|now|progress|until)
  i am (?:now |still )?(?:monitoring|watching|polling|tailing|keeping an eye)|^sitting tight
  ${ONCE} (?:the|its|their) (?:\\w+ )?notifications? (?:arrives?|fires?|lands?|comes?)
  i (?:will not|cannot) \\w+ (?:\\w+ ){0,3}until ... ${ENDS}
`);
const follows = phrases(`
  (?:i will|^will|i) (?:be|get) (?:\\w+ly )?(?:notified|pinged|woken|alerted|re-?invoked|(?:a
    the) (?:\\w+ )?(?:notification|ping))
  will (?:notify|wake|ping|alert|re-?invoke|tell) me(?! (?:what|which|where|why|whether|if))
  (?:cron|monitor|watcher|poller) (?:\\w+ ){0,3}will (?:(?:report|show) (?:its )?progress|keep checking|fire|flag)
  (?:notifies|wakes|waking|pings|re-?invokes) me
  (?:i will|^will|and will) (?:report|let you know|tell you (?:when|once|as soon|the)|update you|keep you (?:posted|updated)|ping you|notify you
    circle back|relay)
  (?:i will|^will|and will|monitor will) (?:keep |continue |continue to )?(?:watch|monitor|poll|checking
    keep an eye)(?:ing)?
  (?:monitor|watcher|watch|waiter|poller)s? (?:is |are )?(?:re-?)?armed
  armed (?:a|the) (?:\\w+ )?(?:monitor|watch|watcher)
  ^(?:more|results?|next update|update|verdict|report|numbers|back with \\w+(?: \\w+)?) (?:when|once|to follow|shortly
    soon)
`);
const promise = phrases(`
  (?:i will|^will|and will|i am going to|let me(?! know)) (?!not|keep (?:that|this|it) in|remember|leave(?! it (?:to run
    running))|be here|stop|avoid|note|ask)\\w+
  then i
`);
const habit = phrases('from (?:now|here) on|going forward|in (?:the )?future|next time|always|if you|happy to');
const onPerson = phrases('(?:once|when|whenever|after|until|waiting (?:for|on)) you|if you');
const anEnd = phrases(`
  (?:${ONCE}|as (?:it|they|each)) ... (?:${ENDS}|done|back|ready|green|(?:is|are) (?:in|up|there|built|\\w+ed)|have (?:them|it|all
    both|the))
  ${ONCE} (?:done|complete|finished|green|ready|both|all|each)|on (?:completion|green)|as they (?:land|come|finish)
`);
/** No "I will", but the next step is said to come after a thing already spoken of. */
const hangsOnIt = phrases(`
  (?:once|when|after|as soon as) (?:it|they|that|both|those) (?:all )?(?:lands?|reports?|returns?|comes? back|(?:is
    are) (?:in|back)$)
  (?:once|after|as) (?:the|each) ${DELEGATE} ${ENDS}
`);
const takesResult = phrases('(?:i|and) will ... (?:its|their) (?:answers?|results?|findings|reports?|verdicts?)');
const meanwhile = phrases(`
  ${ONCE} (?:it|they|that|i)|if it (?:passes|holds|succeeds|is green)|while (?:it|that|they)|shortly|afterwards
  at the end|in the meantime
`);
const countsDown = phrases(`
  ${COUNT}(?: of | out of )(?:the )?${COUNT} (?:\\w+ ){0,2}(?:in$|back|reported|so far)
  ${COUNT} (?:more |\\w+ )?(?:to go|still (?:out|to \\w+)|outstanding)|\\d+% (?:through|of the way)
  (?:minutes?|mins?|hours?) (?:left|remaining|to go|to run|in$)(?! (?:for|in|on|of) (?:you|your))|eta
  should (?:be (?:done|finished|back)|finish|have \\w+) (?:(?:in|within) (?:about|~?\\d+|an?)|by|overnight)
  \\d+ more (?:minutes|hours)
  (?:results?|output|verdict|numbers) in (?:about|~|\\d)\\w*
  (?:^epoch|(?:is|are|now) (?:on|at) \\w+) \\d+k?(?: of |/)\\d+k?
  no (?:results?|output|news|change) yet|nothing (?!\\w+ been)(?:\\w+ ){1,3}yet$|(?:is|are) (?:about |roughly )?halfway
`);
const partWay = phrases(`
  so far|on track|first of (?:the )?${COUNT}|in (?:about|roughly|around) ${COUNT} min\\w*
  (?:should|will) (?:take|finish|land)|takes a while
  ${COUNT}(?: of (?:the )?|/)${COUNT} (?:\\w+ ){0,2}(?:done|complete|finished)|(?:it|this|that) takes (?:about|around|roughly)
  (?:${DELEGATE}|${JOB}) (?:\\S+ )?(?:is|are|came) (?:back|in$)|the other (?:${COUNT}|${DELEGATE})
  not (?:done|finished) yet|^progress$|(?:is|are) queued
  (?:stale|interim|progress|duplicate) (?:notification|event|update)
`);

/** Each kind of evidence, as the strength that one sentence gives it. */
const CUES: ((text: string) => number)[] = [
  followingStrength,
  runningStrength,
  (text) => (countsDown(text) ? 0.68 : partWay(text) ? 0.45 : 0),
  (text) => (isOwnPromise(text) ? 0.55 : anEnd(text) && !onPerson(text) ? 0.36 : 0),
];

/**
 * From 0 to 1: how sure it is that something runs now which the agent waits on or will act on.
 * Different kinds of evidence add up. Repeats of one kind do not.
 */
export function workingConfidence(sentences: Sentence[]): number {
  const closing = liveStatements(sentences, 16);
  const doubt = CUES.map((cue) => {
    const weights = closing.map((one) => cue(one.text) * (one.kind === 'item' ? 0.88 : 1) * nearness(one, 8));
    return 1 - Math.max(0, ...weights);
  });
  // A terse note about a job is how agents answer a progress notification. In a long report it tells nothing.
  const isTerseNote = sentences.length <= 4 && closing.some(({ text }) => namesOwnJob(text));
  return Math.min(0.97, 1 - doubt.reduce((product, one) => product * one, isTerseNote ? 0.63 : 1));
}

/** Whether the agent says that it waits on something or will pick it up. */
export function isFollowing(sentences: Sentence[]): boolean {
  return closingStatements(sentences, 8).some(({ text }) => followingStrength(text) > 0);
}

function followingStrength(text: string): number {
  const own = text.replace(/\b(?:if|unless) you.*/g, '');
  if (onPerson(own) || text.startsWith('if you')) return 0;
  if (waits(own) || follows(own)) return 0.9;
  if (hangsOnIt(own)) return 0.6;
  if (takesResult(own)) return 0.8;
  return isOwnPromise(own) && (anEnd(own) || meanwhile(own)) ? 0.8 : 0;
}

function isOwnPromise(text: string): boolean {
  return promise(text) && !habit(text) && !onPerson(text);
}

const AMOUNT =
  '(?:about |around |roughly |another )?~?(?:\\d+|an?|a few|half an|one|two|five|ten|fifteen|twenty|thirty)';
const LATER = oneOf(`
  (?:in |after |every )${AMOUNT} ?(?:s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|days?|weeks?)
  (?:at |around |after |for )~?\\d{1,2}(?::\\d\\d| ?[ap]m)|at (?:noon|midnight)|tomorrow|tonight|next week|in the morning
  ${AMOUNT} (?:minutes?|hours?|days?) from now|this (?:afternoon|evening)
  (?:mon|tues|wednes|thurs|fri|satur|sun)day|every (?:hour|day|morning|night)|hourly|daily
`);
const COME_BACK = oneOf(`
  (?:re-?)?(?:check|run|try)|look|come back|be back|return|resume|pick|wake|poll|revisit|continue|carry on|follow up
`);
const ALARM = '(?:wake-?up|check-?in|re-?check|follow-up check|heartbeat)';
const SET = '(?:scheduled|set|set up|armed|booked)';
const REMINDER = '(?:reminder|check|timer|alarm|follow-up|retry|look)';

const returnsLater = phrases(`
  (?:i will|^will|and will|let me) (?:\\w+ ){0,2}${COME_BACK} ... ${LATER}
  (?:i will|^will|and will) ${COME_BACK} ${LATER}
  ^(?:checking|trying|retrying|resuming|back|check) (?:back |again )?${LATER}
  wakes? (?:me|this session) (?:\\w+ )?${LATER}
  (?:scheduled|set|armed|set up|created|booked|queued) (?:\\S+ ){0,3}(?:${ALARM}|myself)
  (?:${ALARM}|retry) (?:is )?(?:scheduled|set|armed)|(?:${ALARM}|^tick|^poll|^pass) (?:is )?${LATER}
  ^(?:i am )?(?:sleeping|parked|parking|pausing|snoozing) (?:\\w+ )?(?:until|for) ... (?:\\d+\\w*|tomorrow|morning
    \\w+day)
  ^(?:sleeping|parked|pausing) (?:until|for) (?:\\d+\\w*|tomorrow|morning|\\w+day)
`);
/** Unlike a wake-up, a check or a reminder may be set for anyone, so it needs a time and the agent as its subject. */
const setsAlarm = phrases(`
  (?:^|i (?:have )?(?:also |just |now )?|and )${SET} (?:\\S+ ){0,3}${REMINDER} ... ${LATER}
  (?:^|i (?:have )?(?:also |just |now )?|and )${SET} (?:\\S+ ){0,3}${REMINDER} ${LATER}
  ^(?:a |the |my )?(?:next )?${REMINDER} (?:is )?(?:scheduled|set|armed) (?:\\S+ ){0,8}${LATER}
`);
const forOthers = phrases(`
  for (?:you|your|users?|customers?|the team)|remind(?:s|ing)? (?:you|them|users?)|(?:in|on|to) your|calendar
  (?:in|to) (?:ci|the workflow|the crontab)|github actions|(?:emails?|notifications?|banner)
`);
const onlyOffered = phrases('if you|i can|will not|you can');

const letsGo = phrases(`
  (?:can|safe to|free to|fine to|ok to|may) (?:safely |now )?(?:close|end|exit|archive|kill|quit) (?:this
    the current) (?:session|tab|pane|window|conversation|chat|thread|terminal|one)
  this (?:session|pane|tab|thread|conversation) (?:can be|is safe to) (?:closed?|ended|archived?)
`);
const handsOver = phrases(`
  hand(?:ed|ing) (?:\\S+ ){0,5}(?:off|over)|handed (?:\\S+ ){0,4}to|passed (?:this|it|the \\w+) (?:on |over )?to
  hand-?off (?:is )?(?:complete|done|sent)
  (?:take|takes|has|taking) it from here|(?:has|have) taken over|(?:it|they|worker|agent|session) (?:now )?owns?
  (?:report|reports|ping|notify|message) (?:back )?(?:to )?you directly|my part is (?:done|complete|finished)
  i (?:will not|am not|am no longer) (?:be |going to )?(?:follow|monitor|watch|track|wait|poll|check)(?:ing)?
`);
const worker = phrases(`${DELEGATE}|session|pane|worktree|hand-?off|from here`);

/** From 0 to 1: how sure it is that the agent comes back by itself at a later time. */
export function parkedConfidence(sentences: Sentence[]): number {
  const comesBack = (text: string): boolean => returnsLater(text) || (setsAlarm(text) && !forOthers(text));
  const promises = closingStatements(sentences, 12).filter(({ text }) => comesBack(text) && !onlyOffered(text));
  return combine(promises.map((sentence) => 0.85 * nearness(sentence, 8)));
}

/** "You can close this session" always counts. "Handed off" does not if the agent will follow up. */
export function isHandoff(sentences: Sentence[]): boolean {
  const closing = closingStatements(sentences, 8).map(({ text }) => text);
  if (closing.some((text) => letsGo(text) && !/\b(?:once|when|after|until)\b/.test(text))) return true;
  return closing.some(handsOver) && closing.some(worker) && !isFollowing(sentences);
}
