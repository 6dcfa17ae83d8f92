import { type Block, type Fact, itemOf } from '../../domain/inbox/item';
import { describeRuling } from '../../domain/rulings/wording';
import { visible } from '../../domain/text/visible';
import { sentence } from '../../domain/text/words';
import { evidenceWords } from '../../domain/words/needs';
import { stateLines, verbatim } from '../terminal/dialog-lines';
import { type Display, flowed, folded, painted, prose } from '../terminal/layout';
import { paintMark } from '../terminal/session-table';
import { errorLines } from '../words/errors';
import { dialogDetail } from './draw-dialog';
import { askParts, drawnDiff } from './draw-need';
import { signOf } from './draw-row';
import type { Row } from './rows';
import { type Detail, frameCache } from './screen';
import { type State, selectedSubject } from './state';

/** A last message may be 64 KiB. */
const cachedMessage = frameCache<string[]>();

function paragraph({ text, tone }: Pick<Fact, 'text' | 'tone'>, { colours, width }: Display): string[] {
  return prose(text, width).map((line) => painted(line, tone, colours));
}

/** The extra facts are shown only where they take no further line. */
function factLines(facts: Fact[], { colours, width, now }: Display): string[] {
  const word = ({ text, tone = 'calm', mark }: Fact): string =>
    mark ? paintMark(`${signOf(mark, now)} ${text}`, mark, colours) : painted(visible(text), tone, colours);
  const lines = (some: Fact[]): string[] => flowed(some.map(word), colours.dim(' · '), width);
  const [fewer, all] = [lines(facts.filter(({ isExtra }) => !isExtra)), lines(facts)];
  return all.length === fewer.length ? all : fewer;
}

function wayWords({ by, loc }: Block & { type: 'way' }): string {
  if (by === 'reply') return 'Press r to reply.';
  return loc
    ? 'Answer it in its own pane: Enter takes you there.'
    : 'Answer it in its own terminal. We know of no tmux pane for it.';
}

function blockLines(block: Block, display: Display): string[] {
  const { colours, width } = display;
  switch (block.type) {
    case 'text':
      return paragraph(block, display);
    case 'message': {
      const { text, label } = block;
      return cachedMessage([text, label, width], () =>
        label ? [colours.bold(label), ...prose(text, width, '  ')] : prose(text, width),
      );
    }
    case 'verbatim':
      return verbatim(block.text).flatMap((line) => folded(line, display));
    case 'link':
      return block.text ? prose(block.text, width).map(colours.cyan) : [];
    case 'way':
      return prose(wayWords(block), width).map(colours.cyan);
    // These two are laid out together with the item's facts, in `detailOf`.
    case 'ask':
    case 'dialog':
      return [];
  }
}

function fateLines({ ask, content }: Row, display: Display): string[] {
  if (content?.why) return stateLines(content, display);
  const fate =
    !ask || ask.status === 'open'
      ? 'It left the list while it was selected.'
      : ask.status === 'withdrawn'
        ? 'This ask was withdrawn.'
        : sentence(`settled elsewhere: ${describeRuling(ask, ask.ruling)}`);
  return paragraph({ text: fate, tone: 'waiting' }, display);
}

/** What went wrong while the row was shown or read. */
function alarmLines({ guard, loaded }: State, { colours, width }: Display): string[] {
  const alarms = [
    ...(guard.isChanged ? ['This ask changed after it was shown. Read it again.'] : []),
    ...(loaded?.error ? errorLines(loaded.error) : (loaded?.warnings ?? [])),
  ];
  return alarms.flatMap((alarm) => prose(alarm, width)).map((line) => colours.bold(colours.red(line)));
}

export function detailOf(state: State, display: Display): Detail {
  const { colours, width, now } = display;
  const subject = selectedSubject(state);
  const { ask, content } = subject;
  const { title, facts, warnings, body, actions } = itemOf(subject, now);
  if (subject.isGone) return { title, parts: [fateLines(subject, display), prose('Enter goes to the next.', width)] };
  const head = factLines(facts, display);
  const typed = state.notes[subject.ref];
  const note = typed ? prose(`Your note: ${typed}`, width).map(colours.cyan) : [];
  if (content)
    return { title, parts: [dialogDetail(state, content, { head, note, actions }, display)], mustBeSeen: true };
  const blocks = body.map((block) => blockLines(block, display));
  // The line on how a diff stands may be a warning itself.
  const warned = warnings
    .filter(({ text }) => !ask || text !== evidenceWords(ask))
    .map((each) => paragraph(each, display));
  const alarms = alarmLines(state, display);
  if (!ask) return { title, parts: [alarms, head, ...warned, ...blocks] };
  const parts = [blocks.flat(), alarms, note, ...askParts(ask, head, warned, display)];
  return { title, parts, diff: drawnDiff(ask, display) };
}
