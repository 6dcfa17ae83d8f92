import type { Need } from '../../../schemas/need';
import type { Ruler } from '../../../schemas/ruling';
import { describeDeferral, isPutOff } from '../deferral';
import { isInFiles, leftInFilesWarning } from '../evidence/overruled';
import { type NeedView, type RulingView, shownFormOf } from '../needs/view';
import { sentence } from '../text/words';
import { seenRulings, untoldComments, untoldNotes } from './news';
import { DONE } from './offers';
import { describePart, isOutcome, type Ruling } from './ruling';
import type { NeedWithRulings } from './state';

/** A ruling as a row or a view shows it. */
type Shown = Omit<RulingView, 'at'> & { hold?: boolean; releases?: boolean; outdated?: boolean; verified?: boolean };

/** Quotes text that is not the person's, where it could be mistaken for one of our own sentences. */
function enclosed(text: string): string {
  return /["():\n\r]|\bperson\b/i.test(text) ? JSON.stringify(text) : text;
}

/**
 * Every face words a ruling with this. A default is never worded as somebody's choice. Where the `reader` is known to be
 * the person, it says "you", and names an option by its label.
 */
export function describeRuling(
  need: Pick<Need, 'options'> & Partial<Pick<Need, 'pane'>>,
  given: Shown | Ruling | null | undefined,
  reader?: Ruler,
): string {
  if (!given) return 'it was ruled elsewhere, and the ruling is not in this store, or cannot be verified here';
  const ruling: Shown = 'kind' in given ? shownFormOf(given) : given;
  const label = need.options.find((option) => option.key === ruling.key)?.label;
  // The label may have changed with the ask, and is then not what was chosen.
  const isPersons = ruling.by === 'person' && ruling.verified !== false;
  const text = isPersons ? String : enclosed;
  const named = reader === 'person' ? `“${label}”` : `${text(ruling.key)} (${text(label ?? '')})`;
  const choice = label && !ruling.outdated ? named : text(ruling.key);
  if (ruling.by === 'default' && ruling.verified !== false) {
    const unreached = ruling.unreached?.map((peer) => JSON.stringify(peer)).join(', ');
    const caveat = unreached ? `. The peer ${unreached} could not be reached, and may hold a ruling` : '';
    return `nobody ruled by the deadline, so the default ${choice} was taken${caveat}`;
  }
  const person = reader === 'person' ? 'you' : 'the person';
  const who = isPersons ? person : ruling.verified === false ? 'somebody unverified' : 'an agent';
  const note = withNote(text(ruling.note));
  if (ruling.releases) return `${who} released the hold${note}`;
  if (ruling.hold) return `${who} put it on hold${note}`;
  if (ruling.only) {
    const [taken, left] = [ruling.only, ruling.left ?? []].map((part) => describePart(part, need.pane?.cwd));
    return `${who} chose ${choice} in part, taking ${taken} and leaving ${left}${note}`;
  }
  if (ruling.key === '') return `${who} answered: ${text(ruling.note)}`;
  return `${who} ${!label && ruling.key === DONE ? 'marked it' : 'chose'} ${choice}${note}`;
}

function withNote(note = ''): string {
  return note ? `, with the note: ${note}` : '';
}

function describeWithdrawal(need: NeedView): string[] {
  const { withdrawal } = need;
  const crossed = need.rulings.filter(({ by, inForce, disputed }) => by === 'person' && (inForce || disputed));
  return [
    withdrawal ? `was withdrawn by the person${withNote(withdrawal.note)}` : 'was withdrawn',
    ...crossed.map((ruling) => `Apart from the withdrawal, ${describeRuling(need, ruling)}`),
  ];
}

function describeOpen(need: NeedView): string[] {
  const holds = need.rulings.filter(({ hold, inForce, disputed }) => hold && (inForce || disputed));
  if (need.disputed) {
    const opening = 'is open again: the person answered differently on two machines, and neither answer counts';
    return [opening, ...holds.map((hold) => `On ${hold.host}, ${describeRuling(need, hold)}`)];
  }
  if (need.held) return [`is open: the person has put it on hold${withNote(holds[0]?.note)}`];
  if (isPutOff(need)) return [`is open: ${describeDeferral(need)}, which decides nothing`];
  const isReleased = need.rulings.findLast(({ verified }) => verified)?.releases;
  return [isReleased ? 'is open: the person has released their hold, and has decided nothing' : 'is open'];
}

function describeDiff(need: NeedView): string[] {
  const { id, status, ruling, applyOn, evidenceState } = need;
  if (applyOn === '') return [];
  const isSettled = status !== 'open' && status !== 'withdrawn';
  if (isSettled && !ruling) return [];
  if (isSettled && ruling?.key === applyOn) {
    if (need.leftInFiles) return [leftInFilesWarning(need).slice(0, -1)];
    const [subject, object] = ruling.only ? ['That part', 'only that part'] : ['Its diff', 'its diff'];
    if (evidenceState === 'applied') return [`${subject} is applied`];
    return [
      evidenceState === 'stale' ? `${subject} no longer fits the files` : `\`needs apply ${id}\` applies ${object}`,
    ];
  }
  if (!isInFiles(need)) return isSettled ? ['Its diff was not chosen'] : [];
  if (evidenceState === 'stale') {
    const changed = `They have changed since, so \`needs revert ${id}\` may refuse`;
    return [`Its diff is not chosen, but it was applied and may still be in the files. ${changed}`];
  }
  const part = evidenceState === 'partly-applied' ? 'is partly applied and' : 'is applied and';
  const where = evidenceState === 'unverifiable' ? ` on ${need.pane.host}` : '';
  return [
    `Its diff is not chosen, but it ${part} in the files${where}. \`needs revert ${id}\`${where && ' there'} takes it out`,
  ];
}

/**
 * What an asker is told: the outcome, and what follows for its diff. It states facts and gives no orders, as a model
 * may take an order in a hook's output for a prompt injection.
 */
export function describeOutcome(need: NeedView): string {
  const about = `Need ${need.id} (${JSON.stringify(need.title)})`;
  const isSettled = need.status === 'ruled' || need.status === 'defaulted';
  const [first, ...rest] = need.status === 'withdrawn' ? describeWithdrawal(need) : describeOpen(need);
  const parts = isSettled ? [`${about}: ${describeRuling(need, need.ruling)}`] : [`${about} ${first}`, ...rest];
  return [...parts.map(sentence), ...describeDiff(need).map((part) => `${part}.`)].join(' ');
}

/** Quoted, so that "yes, but why?" cannot read as the outcome. */
function describeComments({ id, status }: NeedView, comments: Ruling[]): string[] {
  if (comments.length === 0) return [];
  const quoted = comments.map(({ note }) => `"${note}"`).join(' and then ');
  if (status !== 'open') return [`Apart from that, and as no decision, the person had commented: ${quoted}.`];
  return [
    `The person has asked back, which is no decision and approves nothing: ${quoted}.`,
    `It takes no default now. \`needs comment ${id} TEXT\` replies.`,
  ];
}

/** The outcome, with what is new since the asker's last acknowledgement. */
export function describeNews(found: NeedWithRulings, view: NeedView, comments = untoldComments(found)): string {
  const takesBack = view.status === 'open' && seenRulings(found).some(isOutcome);
  const notes = untoldNotes(found).map((note) => sentence(`The person also noted: ${note}`));
  return [
    describeOutcome(view),
    ...(takesBack ? ['That takes back the earlier ruling.'] : []),
    ...notes,
    ...describeComments(view, comments),
  ].join(' ');
}
