import { obstacleStrength } from './obstacle';
import { phrases } from './phrases';
import { isRunning } from './running';
import { closingStatements, type Sentence } from './sentences';

/** The state of the work, from the whole message. It decides what the closing words mean. */
export interface Situation {
  /** It reports work that was carried out. */
  isFinished: boolean;
  /** It proposes work, lays out options or finds a fault, and has not acted on that. */
  isUndone: boolean;
  /** It says that something still does not work. */
  isTroubled: boolean;
  /** It says that a job runs now. */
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

function reportsWork(text: string): boolean {
  return finished(text) && !text.startsWith('if ') && finished(text.replace(SUPPOSED, ''));
}

export function readSituation(sentences: Sentence[]): Situation {
  const statements = closingStatements(sentences, 24);
  const lastFinished = statements.findLast(({ text }) => reportsWork(text));
  const lastUndone = statements.findLast(({ text }) => undone(text));
  const isFinished = lastFinished !== undefined;
  return {
    isFinished,
    isUndone: lastUndone !== undefined && lastUndone.distance <= (lastFinished?.distance ?? Infinity) + 1,
    isTroubled: !isFinished && statements.some(({ text }) => troubled(text)),
    isRunning: isRunning(sentences),
    obstacle: obstacleStrength(sentences, isFinished),
  };
}
