import { emitKeypressEvents, type Interface, type Key as NodeKey } from 'node:readline';
import { clustersOf } from '../terminal/text';

export interface Key {
  /** The character itself, or a name such as `up`, `enter`, `ctrl-c` or `paste`. */
  name: string;
  text: string;
  /** When it was read, on the clock of `performance.now`. Keys read together share it; those typed ahead have 0. */
  at: number;
  /** It came faster than anyone types: an unbracketed paste, or keys that piled up. */
  inBurst: boolean;
}

type Stroke = Pick<Key, 'name' | 'text'> & { inBurst?: boolean };

const PASTE_START = '\x1b[200~';
const PASTE_END = '\x1b[201~';
const ESCAPE: Stroke = { name: 'escape', text: '' };
const INTERRUPT = '\x03';
/** Node would wait half a second to tell Esc from the start of a sequence. */
const ESCAPE_WAIT_MS = 30;
const LEAST_BURST = 3;
const NAMES: Record<string, string> = { '\r': 'enter', '\n': 'ctrl-j', '\x1b\r': 'ctrl-j', '\x1b[Z': 'shift-tab' };

function strokesOf({ sequence = '', name = '', ctrl }: NodeKey): Stroke[] {
  if (/^[^\x00-\x1f\x7f-\x9f]+$/.test(sequence)) return [{ name: sequence, text: sequence }];
  const known = NAMES[sequence];
  if (known) return [{ name: known, text: '' }];
  // Esc and a quick key look like Alt with that key, which must not rule.
  const character = /^\x1b([ -~])$/.exec(sequence)?.[1];
  if (character) return [ESCAPE, { name: character, text: character, inBurst: true }];
  return name.length > 1 || ctrl ? [{ name: ctrl ? `ctrl-${name}` : name, text: '' }] : [];
}

/** Reports each key, and a bracketed paste as one key. Returns a function that stops reading. */
export function readKeys(input: NodeJS.ReadableStream, tell: (key: Key) => void): () => void {
  let queue: Stroke[] = [];
  let pasted: string | undefined;
  // Keys typed before the first frame arrive in the first full turn of the event loop.
  let isTypedAhead = true;
  const endTypingAhead = (): void => {
    isTypedAhead = false;
  };
  setImmediate(() => setImmediate(endTypingAhead));
  const flush = (): void => {
    const strokes = queue;
    queue = [];
    const together = { at: isTypedAhead ? 0 : performance.now(), inBurst: strokes.length >= LEAST_BURST };
    for (const stroke of strokes) tell({ ...together, ...stroke });
  };
  const enqueue = (strokes: Stroke[]): void => {
    if (queue.length === 0) queueMicrotask(flush);
    queue.push(...strokes);
  };
  const onKey = (_text: unknown, key: NodeKey): void => {
    const { sequence = '' } = key;
    // A paste whose end never comes must not swallow Ctrl-C.
    if (sequence === INTERRUPT) pasted = undefined;
    if (pasted === undefined) {
      if (sequence === PASTE_START) pasted = '';
      else enqueue(strokesOf(key));
    } else if (sequence.endsWith(PASTE_END)) {
      enqueue([{ name: 'paste', text: pasted.replace(/\r\n?/g, '\n') }]);
      pasted = undefined;
    } else pasted += sequence;
  };
  emitKeypressEvents(input, { escapeCodeTimeout: ESCAPE_WAIT_MS } as unknown as Interface);
  input.on('keypress', onKey);
  return () => input.off('keypress', onKey).pause();
}

/** Text that is being typed, on either side of the cursor. */
export interface Field {
  before: string;
  after: string;
}

/** The most UTF-16 units in one character, such as a joined emoji. */
const MOST_UNITS = 64;

/** Applies a key, with a shell's line-editing shortcuts. */
export function edited(field: Field, { name, text }: Key): Field {
  const { before, after } = field;
  const behind = [...clustersOf(before.slice(-MOST_UNITS))].at(-1)?.text ?? '';
  const ahead = [...clustersOf(after.slice(0, MOST_UNITS))][0]?.text ?? '';
  const shorter = before.slice(0, before.length - behind.length);
  switch (name) {
    case 'left':
    case 'ctrl-b':
      return { before: shorter, after: behind + after };
    case 'right':
    case 'ctrl-f':
      return { before: before + ahead, after: after.slice(ahead.length) };
    case 'home':
    case 'ctrl-a':
      return { before: '', after: before + after };
    case 'end':
    case 'ctrl-e':
      return { before: before + after, after: '' };
    case 'backspace':
      return { before: shorter, after };
    case 'delete':
    case 'ctrl-d':
      return { before, after: after.slice(ahead.length) };
    case 'ctrl-w': {
      const words = before.trimEnd();
      return { before: words.slice(0, Math.max(words.lastIndexOf(' '), words.lastIndexOf('\n')) + 1), after };
    }
    case 'ctrl-u':
      return { before: '', after };
    case 'ctrl-k':
      return { before, after: '' };
    default:
      return { before: before + (name === 'ctrl-j' ? '\n' : text), after };
  }
}
