import { PRESET } from '../../domain/substates/set';
import { checkedWord } from '../../domain/text/words';
import { placeWait } from '../../domain/turn-check/builtin/asks';
import { fitToSend, isRemote, placedBy } from '../../domain/turn-check/placement';
import { appliedVerdict, isWaiting, UNREAD_MEND, VERDICTS, type Verdict } from '../../domain/turn-check/verdict';
import type { Context } from '../context/context';
import { linesWith } from '../io/input';
import { remotePlacement, remoteVerdict } from './remote';
import { builtinVerdict } from './verdict';

/** Classifies a text against the preset, with the configured provider; with `off`, as `builtin` would. */
export async function checkTurn(context: Context, text: string): Promise<CheckedTurn> {
  const exchange =
    isRemote(context.config.turnCheck) && text.trim() !== '' && fitToSend({ response: text, request: '' });
  const { verdict, confidence, isUnread } = exchange ? await remoteVerdict(context, exchange) : builtinVerdict(text);
  if (isUnread) return { verdict: 'unknown', confidence: 0, subState: null, mend: UNREAD_MEND };
  if (!isWaiting(appliedVerdict({ verdict, confidence }))) return { verdict, confidence, subState: null };
  const { subState } = exchange ? await remotePlacement(context, exchange, PRESET) : placedBy(placeWait(text), PRESET);
  return { verdict, confidence, subState };
}

interface Turn extends Record<string, unknown> {
  text: string;
  line: number;
}

export function turnsIn(jsonLines: string): Turn[] {
  return linesWith('text', jsonLines);
}

/** Scores the provider on lines that also have the right `verdict`, and for a wait the right `sub`. */
export async function scoreLabelled(context: Context, jsonLines: string): Promise<Score> {
  const labelled = turnsIn(jsonLines).map(({ text, line, verdict, sub }) => ({
    text,
    expected: {
      verdict: checkedWord(String(verdict), VERDICTS, `Line ${line}: the verdict`),
      sub: sub ? checkedWord(String(sub), ['decision', 'act'], `Line ${line}: the sub`) : null,
    },
  }));
  const rows = [];
  for (const { text, expected } of labelled) rows.push({ expected, got: await checkTurn(context, text) });
  return scoreTurns(rows);
}

export interface CheckedTurn {
  /** `unknown` where the message could not be read; `mend` then says what to do. */
  verdict: Verdict | 'unknown';
  confidence: number;
  subState: string | null;
  mend?: string;
}

interface ScoredTurn {
  expected: { verdict: Verdict; sub: string | null };
  got: CheckedTurn;
}

/** Each is null where it would divide by zero. */
interface Ratios {
  precision: number | null;
  recall: number | null;
  f1: number | null;
}

export interface Score {
  count: number;
  /** `needs_input` and `blocked` as one class. */
  waiting: Ratios;
  working: Ratios;
  /** `count` is the number of rows with that label. */
  verdicts: Record<Verdict, Ratios & { count: number }>;
  /** Recall among the labelled waits that were found. The mean needs both. */
  subStates: { decision: number | null; act: number | null; meanRecall: number | null };
}

export function scoreTurns(rows: ScoredTurn[]): Score {
  const found = rows.filter((row) => isWaiting(row.expected.verdict) && isWaiting(scoredAs(row.got)));
  const [decision = null, act = null] = ['decision', 'act'].map((sub) => {
    const labelled = found.filter((row) => row.expected.sub === sub);
    return ratio(labelled.filter((row) => row.got.subState === sub).length, labelled.length);
  });
  const verdicts = VERDICTS.map((verdict) => {
    const count = rows.filter((row) => row.expected.verdict === verdict).length;
    return [verdict, { ...ratios(rows, (other) => other === verdict), count }];
  });
  return {
    count: rows.length,
    waiting: ratios(rows, isWaiting),
    working: ratios(rows, (verdict) => verdict === 'working'),
    verdicts: Object.fromEntries(verdicts) as Score['verdicts'],
    subStates: { decision, act, meanRecall: decision === null || act === null ? null : (decision + act) / 2 },
  };
}

/** A turn that was not read shows no wait, and is scored so. */
function scoredAs({ verdict, confidence }: CheckedTurn): Verdict {
  return verdict === 'unknown' ? 'done' : appliedVerdict({ verdict, confidence });
}

function ratios(rows: ScoredTurn[], isInClass: (verdict: Verdict) => boolean): Ratios {
  const labelled = rows.filter((row) => isInClass(row.expected.verdict));
  const claimed = rows.filter((row) => isInClass(scoredAs(row.got))).length;
  const right = labelled.filter((row) => isInClass(scoredAs(row.got))).length;
  return {
    precision: ratio(right, claimed),
    recall: ratio(right, labelled.length),
    f1: ratio(2 * right, claimed + labelled.length),
  };
}

function ratio(part: number, whole: number): number | null {
  return whole === 0 ? null : part / whole;
}
