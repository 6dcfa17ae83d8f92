import { isFollowing } from './own-work';
import { oneOf, phrases } from './phrases';
import { closingStatements, combine, nearness, type Sentence } from './sentences';
import { DELEGATE } from './words';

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

function comesBack(text: string): boolean {
  return (returnsLater(text) || (setsAlarm(text) && !forOthers(text))) && !onlyOffered(text);
}

/** From 0 to 1: how sure it is that the agent comes back by itself at a later time. */
export function parkedConfidence(sentences: Sentence[]): number {
  const promises = closingStatements(sentences, 12).filter(({ text }) => comesBack(text));
  return combine(promises.map((sentence) => 0.85 * nearness(sentence, 8)));
}

/** "You can close this session" always counts. "Handed off" does not if the agent will follow up. */
export function isHandoff(sentences: Sentence[]): boolean {
  const closing = closingStatements(sentences, 8).map(({ text }) => text);
  if (closing.some((text) => letsGo(text) && !/\b(?:once|when|after|until)\b/.test(text))) return true;
  return closing.some(handsOver) && closing.some(worker) && !isFollowing(sentences);
}
