// Errors are worded for the command line, by ids and flags. Every one passes through here on its way to a screen.
import { NEED_ID, REPLY_ID } from '../../../schemas/names';
import type { ErrorJson, Problem } from '../errors';

type Said = ErrorJson['error'];

const FLAG = /(?<=^|[\s`(])--[a-z][a-z-]*/g;
const COMMAND = /`(?:needs|substates) /;
/** An id that stands for its record. One in a command, a path or a file's name stays. */
const ID = new RegExp(
  `(?<!\`needs \\w+ |/)\\b(?:${NEED_ID}|${REPLY_ID}|d-[0-9a-f]{24}|Session \\S+(?= ))(?![\\w-]|\\.\\w)`,
);

/** Commands and flags whose job a screen does itself. The first that a hint names gives the screen's hint. */
const OWN_HINTS: [RegExp, string][] = [
  [/`needs jump/, "Do it in the session's own pane."],
  [/--change|`needs hold/, 'Reopen it first.'],
  [/--note/, 'Choose an option, or answer in your own words in the note.'],
  [/--only/, 'Pick what you want of the diff, or choose another option.'],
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
  if (hint.search(FLAG) >= 0 && !hint.includes('--fingerprint'))
    return code === 'fault' ? 'In a terminal, run “needs doctor”.' : '';
  const plain = hint.replace('run the command again', 'try again');
  return COMMAND.test(hint) ? `In a terminal: ${plain.replace(/`([^`]*)`/g, '“$1”')}` : plain;
}

/** Only a usage error names flags. In any other, they are quoted from an ask or from a hook, and stay. */
function messageOf({ code, message }: Said, name: string): string {
  const flagless = message.replace(FLAG, (flag) => FLAG_WORDS[flag] ?? flag.slice(2).replaceAll('-', ' '));
  const said = (code === 'usage' ? flagless : message).replace(ID, () => name);
  return said[0] === message[0] ? said : said.charAt(0).toUpperCase() + said.slice(1);
}

/** `states[4].name` is the name of the fifth column. */
function problemInWords(problem: Problem): Problem {
  const [, at, part] = /^states\[(\d+)\]\.?(\w*)/.exec(problem.field) ?? [];
  if (!at) return problem;
  const field = `${part ? `The ${part} of column` : 'Column'} ${Number(at) + 1}`;
  const goesOn = /^(is|must) /.test(problem.message);
  return goesOn ? { ...problem, field: '', message: `${field} ${problem.message}.` } : { ...problem, field };
}

/** `name` is what the screen calls the thing that was acted on. */
export function inScreenWords(failure: Said, name = 'this'): Said {
  const problems = failure.problems.map(problemInWords);
  return { code: failure.code, message: messageOf(failure, name), hint: hintOf(failure), problems };
}
