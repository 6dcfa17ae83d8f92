import { phrases } from './phrases';
import { closingStatements, type Sentence } from './sentences';
import { DELEGATE, JOB, SERVER } from './words';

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
const server = phrases(SERVER);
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

/** Whether a job is said to run, whatever the agent will do about it. */
export function isRunning(sentences: Sentence[]): boolean {
  return liveStatements(sentences, 8).some(({ text }) => runningStrength(text) > 0);
}

/** From 0 to 1: how far this sentence alone shows a job of the agent's own under way. */
export function runningStrength(text: string): number {
  return Math.max(...text.split('\n').map((clause) => clauseStrength(mainPart(clause))));
}

export function namesOwnJob(text: string): boolean {
  return job(text) && !forgeChecks(text);
}

function mainPart(clause: string): string {
  return clause
    .replace(/ \([^()]{0,120}\)?/g, '')
    .replace(SUBORDINATE, '')
    .trim();
}

function clauseStrength(clause: string): number {
  const strength = busyStrength(clause);
  return strength > 0 && notRunningNow(clause) ? 0 : strength;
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
