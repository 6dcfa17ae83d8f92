import { DELEGATE, JOB, phrases } from './phrases';
import { closingStatements, nearness, type Sentence } from './sentences';

const UNDER_WAY =
  '(?:(?:re-?)?running|in[ -]flight|in progress|under ?way|ongoing|still (?:going|out|working)|mid-\\w+)';
const STILL = '(?:still |now |all |both |currently |already )?';

const delegateBusy = phrases(`
  ${DELEGATE} (?:\\S+ ){0,4}(?:is|are|still|now) ${STILL}(?:${UNDER_WAY}|on it|at work|pending|out$|live$)
  ${DELEGATE} (?:is|are|still) ${STILL}(?!\\w*thing|missing|using|working (?:\\w+ly|fine|now|as))\\w{3,}ing
  ${DELEGATE} ... and is (?:now )?\\w{3,}ing
  ${DELEGATE} (?:running|working|in flight|remains?$|remaining|left$|outstanding|pending|to go|picked)
  (?:is|are) (?:now )?with the ${DELEGATE}|(?:has|have) not (?:yet )?(?:reported|returned|come back|finished)(?: yet)?$
`);
const delegated = phrases(`
  (?:(?:re)?launched|spawned|dispatched|kicked off|started|fired off|fanned out|resumed|delegated) ... ${DELEGATE}
  (?:asked|tasked|sent (?:\\S+ ){0,4}to) (?:\\S+ ){0,2}${DELEGATE}
  ${DELEGATE} (?:\\w+ ){0,2}(?:launched|spawned|dispatched|kicked off)
`);
const inBackground = phrases(`
  (?:^(?:\\w+ )?\\w{3,}ing|continues|(?:is|are|am|now|still) [\\w-]{3,}ing|running|started|launched
    kicked off) (?:\\S+ ){0,8}in (?:the )?background
  backgrounded
`);
const jobBusy = phrases(`
  ${JOB} (?:\\S+ ){0,4}(?:is|are) ${STILL}(?:${UNDER_WAY}|finishing|wrapping up|progressing|going(?! to)|at \\d+)
  ${JOB} (?:\\S+ ){0,2}${STILL}${UNDER_WAY}|${JOB} (?:has|have) (?:started|begun)
  ${JOB} (?:\\S+ )?(?:(?:re)?launched|kicked off)
  (?:is|are|^\\w+(?: \\w+)?) ${STILL}(?:re)?(?:build|compil|deploy|download|upload|install|index|train|render)ing(?:$
    now|,)
  (?:still|already) (?:running|going|in flight|in progress)|(?:is|are) (?:in flight|under ?way|running now)|^in flight
  ^(?:\\w+ ){1,2}(?:in progress|in flight|under ?way)$|already (?:launched|kicked off)
  i am (?:now |still |currently )?(?:re-?)?(?:running|building|deploying|benchmarking|measuring|downloading|training)
  i am (?:now |still |currently )?(?:investigating|looking into|digging|researching|exploring|searching)
  (?:is|are) still being (?:built|run|collected|generated|processed|written|reviewed)
  ^(?:currently |still )?running(?: now)?$(?<=\\w running|now)|(?:is|are) reviewing ... now$
  ^(?:re-?)?(?:running|building|deploying|launching|starting|kicking off) ... now$
  (?:kicked off|launched|relaunched) (?:\\S+ ){0,4}${JOB}|^(?:re-?)?running (?:the|a|all) (?:\\S+ ){0,3}${JOB}$
`);
const mayBeBusy = phrases(`
  (?:is|are|remains?) ${STILL}(?:running|pending|queued|outstanding|in progress)
  ${JOB} (?:still )?(?:pending|queued|outstanding)
  ^(?:i have |i )?(?:relaunched|launched|kicked off|(?:re)?started (?:\\S+ ){0,4}${JOB}|triggered|queued|submitted)
  ^running$|^re-?running|^retrying|(?:is|are) going now|^still pending|${JOB} continues$
  (?:the|a) background (?:\\w+ )?${JOB} will|(?<!is |are )(?!\\w*thing|working|passing)\\w{4,}ing now$|^\\w+ progressing
  ${JOB} still (?:in|on|at)
  ${JOB} (?:\\S+ ){0,4}(?:is|are) ${STILL}(?!\\w*thing|missing|passing|failing|working|using)\\w{3,}ing
`);
const forgeChecks = phrases('ci|checks?|github|pipeline|actions|pr|matrix|bots?|vercel|netlify');
/** Programs that run until stopped. */
const server = phrases(`
  servers?|app|application|services?|daemon|site|frontend|backend|api|dashboard|storybook|vite|preview|containers?
  tunnel|proxy|database|emulator|simulator|localhost|port|instances?|process|window|applet|watcher
`);
const job = phrases(`${JOB}|${DELEGATE}`);
const notRunningNow = phrases(`
  (?:was|were|had been|not|never|no longer|nothing|none|no \\w+(?: \\w+)?) (?:is |are )?(?:still |currently 
    left )?(?:${UNDER_WAY}|pending)
  on (?:save|change)|pass(?:es)? and|up and running
  running (?:\\w+ly|fine|well|version|as |on a schedule|every)(?<!concurrently|independently|separately|remotely)
  ^(?:stopped|killed|cancell?ed)|^your?
`);
const allBack = phrases(`
  ^(?:all|both)(?! tests| checks) (?:\\S+ ){0,4}(?:finished|completed?|returned|reported|came back|are (?:back|done
    in$))
  ^(?:it|they|the ${DELEGATE}) (?:has |have )?(?:finished|completed|returned|found|confirmed|came back)
  nothing is (?:still )?running
`);
/** A job named after these words is hypothetical, not running. */
const SUBORDINATE =
  /\b(?:if|whether|when|whenever|while|(?<!^)that|verify|ensure|make sure|check(?:s|ing)? (?:for|the))\b.*/;

/** The closing statements, except those before a report that the job has finished. */
export function liveStatements(sentences: Sentence[], reach: number): Sentence[] {
  const closing = closingStatements(sentences, reach);
  const lastReport = closing.findLastIndex(({ text }) => allBack(text));
  return closing.slice(Math.max(0, lastReport));
}

/** From 0 to 1: how far this sentence alone shows a job of the agent's own under way. */
export function runningStrength(text: string): number {
  const strengths = text.split('\n').map((clause) => {
    const mainPart = clause
      .replace(/ \([^()]{0,120}\)?/g, '')
      .replace(SUBORDINATE, '')
      .trim();
    const strength = busyStrength(mainPart);
    return strength > 0 && notRunningNow(mainPart) ? 0 : strength;
  });
  return Math.max(...strengths);
}

export function namesOwnJob(text: string): boolean {
  return job(text) && !forgeChecks(text);
}

function busyStrength(clause: string): number {
  if (delegateBusy(clause)) return 0.82;
  if (delegated(clause)) return 0.72;
  if (/\b(?:running|started|launched)\b/.test(clause) && server(clause) && !job(clause)) return 0;
  if (inBackground(clause)) return 0.78;
  const strength = jobBusy(clause) ? 0.72 : mayBeBusy(clause) ? 0.5 : 0;
  // Hosted CI runs whether or not the agent waits for it.
  return strength > 0 && forgeChecks(clause) ? 0.35 : strength;
}

/** The state of the work, from the whole message. It decides what the closing words mean. */
export interface Situation {
  /** It reports work that was carried out. */
  isFinished: boolean;
  /** It proposes work, lays out options or finds a fault, and has not acted on that. */
  isUndone: boolean;
  /** It says that something still does not work. */
  isTroubled: boolean;
  /** It says that a job runs now, whatever the agent will do about it. */
  isRunning: boolean;
  /** How firmly it names something that stops the agent, from 0 to 1. */
  obstacle: number;
}

const finished = phrases(`
  ^(?:all )?(?:done|fixed|implemented|committed|pushed|merged|deployed|published|shipped|released|added|updated|created)
  ^(?:removed|renamed|refactored|reverted|resolved|completed?|installed|replaced|moved|wrote|applied|switched|all set)
  i (?:have )?(?:also |now |just |successfully )?(?:fixed|implemented|added|updated|created|removed|pushed|committed
    made(?! no))
  i (?:have )?(?:also |now |just |successfully )?(?:refactored|renamed|replaced|changed|written|wrote|moved|installed)
  (?:is|are|been) (?:now |all |fully )?(?:done|complete|completed|fixed|merged|live|deployed|working|resolved|in place
    written|updated|finished)
  (?:tests?|checks|suite|build|lint|everything|all \\w+) (?:now |all |still |is |are )?(?:pass|passe[sd]|passing|green)
  ready to (?:merge|ship|use|commit)|successfully|now (?:works|has|uses|shows|supports|returns|handles)|should now
`);

const undone = phrases(`
  propos(?:e|ed|al)|(?:i|we) (?:would|could) (?!like)\\w+|i (?:recommend|suggest|lean)|my (?:recommendation|suggestion)
  (?:the|a|one|\\w+est|likely|right|proper) (?:fix|solution|change|approach|way) (?:is(?! in| done| live| now| \\w+ed)
    would)
  ^(?:the )?(?:plan|fix|solution|options|recommendations?|recommended \\w+|suggested \\w+|remaining|still \\w+)$
  (?:this|that|it) would|options? [a-d1-4]
  (?:two|three|four|few|several|\\d) (?:\\w+ )?(?:options|ways|approaches|choices)
  (?:have|has) not (?:yet )?(?:been )?(?:changed|made|applied|touched|implemented|started|edited|modified)|not yet
  (?:but|and) not (?:sent|applied|run|pushed|merged|started)|drafted|prepared
  made no changes|no (?:code |file )?changes (?:yet|made|were made)|nothing (?:is |has been |was )?(?:changed|applied)
  we (?:should|need to)
  still (?:remaining|to do|fails?|failing|broken)|needs? (?:to be \\w+ed|fixing|updating)|here is (?:the|my) plan
  plan is ready|(?:best|right|logical) next step is
`);

const troubled = phrases(`
  still (?:is |does |did )?(?:not|no|fail\\w+|broken|stuck)|(?:is|are) not \\w+(?:ing|ed)|(?:is|are) (?:\\w+ )?stuck
  logged out|is failing|did not (?:work|start|take)
`);
/** "If the CLI is updated" reports nothing. */
const SUPPOSED = /\b(?:if|once|until|unless)\b.*/g;

export function readSituation(sentences: Sentence[]): Situation {
  const reportsWork = (text: string): boolean => finished(text) && finished(text.replace(SUPPOSED, ''));
  const statements = closingStatements(sentences, 24);
  const lastFinished = statements.findLast(({ text }) => !text.startsWith('if ') && reportsWork(text));
  const lastUndone = statements.findLast(({ text }) => undone(text));
  const isFinished = lastFinished !== undefined;
  return {
    isFinished,
    isUndone: lastUndone !== undefined && lastUndone.distance <= (lastFinished?.distance ?? Infinity) + 1,
    isTroubled: !isFinished && statements.some(({ text }) => troubled(text)),
    isRunning: liveStatements(sentences, 8).some(({ text }) => runningStrength(text) > 0),
    obstacle: obstacleStrength(sentences, isFinished),
  };
}

const I_CANNOT = '(?:^|i |we |i am |i was )(?:still |also )?(?:cannot|could not|unable to|not able to|not allowed to)';

/** The agent, or its client, says outright that it has stopped. */
const stopped = phrases(`
  ${I_CANNOT} (?:\\w+ )?(?:proceed|continue|go on|go (?:any )?further|finish|complete|get past|make progress
    move forward)
  ${I_CANNOT} do (?:anything|more)|${I_CANNOT} ... (?:without|until)|only you (?:have|hold|know)
  (?:i am|we are|i remain) (?:still |now |completely )?(?:blocked|stuck)
  ^(?:still )?(?:blocked|stuck) (?:on|by|at|until)|^blocked$(?=\\n(?!\\d|no))
  (?:is|are|remains?) (?:still )?blocked (?:only )?(?:because|by|on|until) ... (?:token|key|credentials?|permissions?
    access|login|your?)
  ^(?:the )?(?:only |one |remaining |real )?blocker (?:is|now)|nothing (?:more|else|further) (?:that )?i can do
  out of (?:options|ideas|things to try)|hit a (?:wall|blocker|dead end)
  ^api error|(?:usage|session|weekly|spending) limit (?:reached|exceeded)|hit your (?:\\w+ )?limit
  credit balance is too low|^invalid api key|^prompt is too long
`);
const unable = phrases(`${I_CANNOT}|i (?:do not have|have no|lack) (?:\\w+ ){0,3}(?:access|permissions?|ability|way)`);
/** Something in the way that only a person can lift. */
const barrier = phrases(`
  i (?:do not have|have no|lack) (?:\\w+ ){0,3}(?:access|permissions?|credentials|rights|token|key|sudo|root|privileges)
  (?:permission|access) (?:is |was )?denied|unauthori[sz]ed|forbidden|40[13]|connection refused|cannot authenticate
  (?:requires?|requiring|needs?|wants|needing|ask(?:s|ing) for|prompt(?:s|ing)? for) (?:[\\w-]+ ){0,2}(?:sudo|root|admin
    elevated|password|interactive|2fa|otp|privileges|authentication|login|tty|physical)
  (?:tokens?|keys?|credentials?|session|certificate|login|secret|licen[cs]e|snippet) (?:\\w+ ){0,2}(?:expired|invalid
    missing|revoked|rejected|lost|not set|unset|lacks)
  (?:no|missing|invalid|expired) (?:[\\w.]+ ){0,2}(?:tokens?|credentials|api key|permissions?
    network access)(?! (?:\\w+ )?(?:stored|needed|required|leaked|logged|exposed|committed))
  not (?:logged in|signed in|authenticated|authori[sz]ed|installed|running|reachable|responding|permitted|connected
    registered|enabled)
  (?:is|are|be|went) (?:still )?(?:down|offline|unreachable|unavailable|locked|full|read-only)
  out of (?:disk|credits|space)
  (?:authentication|sudo|login) (?:failed|error|fails|timed out)
  (?:quota|limit) (?:is |was )?(?:exceeded|exhausted|reached)
  (?:sandbox|policy|firewall|protection|hook|classifier) (?:\\w+ )?(?:blocks|blocked|blocking|denied|prevents|rejects
    rejected)
  (?:was|were|got|is|being) (?:denied|refused|rejected|blocked)|(?:run|use|with) sudo (?:commands|from here|here)
`);
const failed = phrases('failed|fails|failing|timed out|did not work|not found|is missing|crashed');
/** The obstacle was avoided, is hypothetical, or is not one. */
const overcome = phrases(`
  no longer|not (?:a )?block(?:ed|er|ing)|unblocked|instead|worked around|previously|used to|it now|now \\w+s
  ^(?:if|when|unless|fixed|added|handles?)|(?:so|but) i (?:used|ran|went|skipped|left|verified|checked|mocked|relied)
  (?:cannot|could not) (?:reproduce|find any|see any|think of|promise|guarantee|be sure|rule out|tell|say)
  as (?:expected|intended)|is expected
`);

/** From 0 to 1: how firmly the message names something that stops the agent. */
function obstacleStrength(sentences: Sentence[], isFinished: boolean): number {
  const closing = closingStatements(sentences, 30);
  const nearest = (matches: (text: string) => boolean): number => {
    const sentence = closing.findLast(({ text }) => matches(text) && !overcome(text));
    return sentence ? nearness(sentence, isFinished ? 8 : 14) : 0;
  };
  const cues = [nearest(unable), nearest(barrier)];
  const either = Math.max(...cues);
  // After finished work, "I could not run the tests offline" is a caveat.
  const hindered = isFinished
    ? 0.48 * either
    : Math.max(0.6 * either, 0.72 * Math.min(...cues), 0.33 * nearest(failed));
  return Math.max(0.85 * nearest(stopped), hindered);
}
