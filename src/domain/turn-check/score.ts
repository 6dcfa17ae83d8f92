import { appliedVerdict, isWaiting, VERDICTS, type Verdict } from './verdict';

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

interface TurnScore {
  count: number;
  /** `needs_input` and `blocked` as one class. */
  waiting: Ratios;
  working: Ratios;
  /** `count` is the number of rows with that label. */
  verdicts: Record<Verdict, Ratios & { count: number }>;
  /** Recall among the labelled waits that were found. The mean needs both. */
  subStates: { decision: number | null; act: number | null; meanRecall: number | null };
}

export function scoreTurns(rows: ScoredTurn[]): TurnScore {
  const found = rows.filter((row) => isWaiting(row.expected.verdict) && isWaiting(scoredAs(row.got)));
  const decision = subStateRecall(found, 'decision');
  const act = subStateRecall(found, 'act');
  const verdicts = VERDICTS.map((verdict) => {
    const count = rows.filter((row) => row.expected.verdict === verdict).length;
    return [verdict, { ...ratios(rows, (other) => other === verdict), count }];
  });
  return {
    count: rows.length,
    waiting: ratios(rows, isWaiting),
    working: ratios(rows, (verdict) => verdict === 'working'),
    verdicts: Object.fromEntries(verdicts) as TurnScore['verdicts'],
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

function subStateRecall(found: ScoredTurn[], sub: string): number | null {
  const labelled = found.filter((row) => row.expected.sub === sub);
  return ratio(labelled.filter((row) => row.got.subState === sub).length, labelled.length);
}

function ratio(part: number, whole: number): number | null {
  return whole === 0 ? null : part / whole;
}
