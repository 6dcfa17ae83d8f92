// The server words its errors for the command line. Every one passes through here on its way to the page.
import type { ErrorJson } from '../../../domain/errors';

type Said = ErrorJson['error'];

const FLAG = /(?<=^|[\s`(])--[a-z][a-z-]*/g;
const COMMAND = /`(?:needs|substates) /;

/** Commands and flags whose job the page does itself. The first that a hint names gives the page's hint. */
const OWN_HINTS: [RegExp, string][] = [
  [/`needs jump/, "Do it in the session's own terminal."],
  [/--change|`needs hold/, 'Undo the ruling first.'],
  [/--note/, 'Choose an option, or answer in your own words in the note.'],
  [/--only/, 'Tick what you want of the diff, or choose another option.'],
  [/`(?:needs (?:show|status|list|board|history)|(?:needs )?substates)\b/, 'Look at how it stands now, and try again.'],
];

const FLAG_WORDS: Record<string, string> = {
  '--only': 'the chosen part',
  '--done': '“Done”',
  '--note': 'the note',
  '--until': 'a time',
  '--clear': '“bring back”',
};

function hintOf({ code, hint }: Said): string {
  const own = OWN_HINTS.find(([pattern]) => pattern.test(hint))?.[1];
  if (own) return own;
  if (hint.search(FLAG) >= 0) return code === 'fault' ? 'In a terminal, run “needs doctor”.' : '';
  const plain = hint.replace('run the command again', 'try again');
  return COMMAND.test(hint) ? `In a terminal: ${plain.replace(/`([^`]*)`/g, '“$1”')}` : plain;
}

/** Only a usage error names flags. In any other, they are quoted from an ask or from a hook, and stay. */
function messageOf({ code, message }: Said): string {
  if (code !== 'usage') return message;
  const said = message.replace(FLAG, (flag) => FLAG_WORDS[flag] ?? flag.slice(2).replaceAll('-', ' '));
  return message.startsWith('--') ? said.charAt(0).toUpperCase() + said.slice(1) : said;
}

export function inPageWords<T extends Said & { status: number }>(failure: T): T {
  if (failure.status === 401)
    return { ...failure, message: 'This link no longer works.', hint: 'It was replaced, or is of another machine.' };
  return { ...failure, message: messageOf(failure), hint: hintOf(failure) };
}
