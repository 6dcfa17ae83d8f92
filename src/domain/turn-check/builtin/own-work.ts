import { phrases } from './phrases';
import { liveStatements, namesOwnJob, runningStrength } from './running';
import { closingStatements, nearness, type Sentence } from './sentences';
import { DELEGATE, JOB, ONCE } from './words';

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
  const strength = pursuit(own);
  return strength > 0 && (onPerson(own) || text.startsWith('if you')) ? 0 : strength;
}

function pursuit(own: string): number {
  if (waits(own) || follows(own)) return 0.9;
  if (hangsOnIt(own)) return 0.6;
  if (takesResult(own)) return 0.8;
  return isOwnPromise(own) && (anEnd(own) || meanwhile(own)) ? 0.8 : 0;
}

function isOwnPromise(text: string): boolean {
  return promise(text) && !habit(text) && !onPerson(text);
}
