import { NeedsError } from '../../domain/errors';

/** The argument that stands for each flag that a mend can name. */
const ARGUMENTS: Record<string, string> = {
  '--change': 'change: true',
  '--decide-by': 'decideBy',
  '--default': 'default',
  '--diff': 'diff',
  '--dry-run': 'dryRun',
  '--from': 'evidence.files',
  '--if-revision': 'ifRevision',
  '--kind': 'kind',
  '--level': 'level',
  '--note': 'note',
  '--pop-on': 'popOn',
  '--recommend': 'recommendation',
  '--title': 'title',
  '--tz': 'tz',
  '--why': 'why',
};

const PHRASES: [forCommandLine: string | RegExp, forMcp: string][] = [
  ['Write each entry on a line that begins with "- ".', 'Send a JSON array: [ … ].'],
  ['Write it as "key: value" lines:', 'Send a JSON object with these keys:'],
  ['Put it in quotes, or write it as a | block.', 'Send a JSON string.'],
  ["--option 'key|label|consequence'", '{"key", "label", "consequence"} in options'],
  ['for example --note', 'for example evidence.note'],
  [/`--diff change\.diff`|--diff FILE/g, 'the text of a unified diff in diff'],
  ['`needs list --all`', 'needs_list with all: true'],
  [/`needs (status|list|show|wait|comment|withdraw)`/g, 'needs_$1'],
];

function reworded(advice: string): string {
  const phrased = PHRASES.reduce((text, [from, to]) => text.replaceAll(from, to), advice);
  // A whole command in backticks is for a shell, and keeps its flags.
  return phrased.replace(/`[^`]*`|(?<![\w-])--[a-z-]+/g, (word) => ARGUMENTS[word] ?? word);
}

/** Mends are written for the command line. A caller of a tool has arguments in JSON, and no flags or YAML. */
export function withMcpAdvice({ code, message, hint, problems }: NeedsError): NeedsError {
  const mended = problems.map((problem) => ({ ...problem, mend: reworded(problem.mend) }));
  return new NeedsError(code, message, reworded(hint), mended);
}
