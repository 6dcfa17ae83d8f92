import { type Judgement, MIN_CONFIDENCE, type Verdict } from '../verdict';
import { findAsks } from './asks';
import { isFollowing, isHandoff, parkedConfidence, workingConfidence } from './own-work';
import { combine, type Sentence, toSentences } from './sentences';
import { readSituation, type Situation } from './situation';

interface TurnReading extends Judgement {
  /** The work went to a worker that this agent will not follow. The verdict is then `done`. */
  isHandoff: boolean;
}

/** Reads the last message of a turn. An ask outranks a handoff, which outranks the agent's own work. */
export function classifyTurn(text: string): TurnReading {
  const sentences = toSentences(text);
  if (sentences.length === 0) return reading('done', 0);
  const situation = readSituation(sentences);
  const asked = combine(findAsks(sentences, situation).map((ask) => ask.weight));
  if (asked >= MIN_CONFIDENCE) return reading(situation.obstacle >= 0.45 ? 'blocked' : 'needs_input', asked);
  if (isHandoff(sentences)) return { ...reading('done', 0.9), isHandoff: true };
  const parked = parkedConfidence(sentences);
  const working = workingConfidence(sentences);
  if (parked >= MIN_CONFIDENCE) return reading(situation.isRunning ? 'working' : 'parked', parked);
  if (isStopped(sentences, situation)) return reading('blocked', situation.obstacle);
  if (working >= MIN_CONFIDENCE) return reading('working', working);
  return reading('done', 0.95 - 0.6 * Math.max(asked, working, parked, situation.obstacle));
}

/** Running work outranks a mild obstacle, but not "I cannot continue until…". */
function isStopped(sentences: Sentence[], { obstacle, isRunning }: Situation): boolean {
  return obstacle >= MIN_CONFIDENCE && !isRunning && (obstacle > 0.75 || !isFollowing(sentences));
}

function reading(verdict: Verdict, confidence: number): TurnReading {
  return { verdict, confidence: Math.round(confidence * 100) / 100, isHandoff: false };
}
