const KIB = 1024;
const MIB = 1024 * KIB;

export const LIMITS = {
  inputBytes: 4 * MIB,
  evidenceFileBytes: 32 * MIB,
  noteBytes: 16 * KIB,
  boardLineBytes: 256 * KIB,
  /** A dialog's whole content. A larger one can be allowed only in its pane. */
  dialogBytes: 64 * KIB,
  /** A session's last message. The middle of a longer one is cut. */
  messageBytes: 64 * KIB,
  /** What an agent said before a dialog, and an exchange that is no longer the last. */
  exchangeBytes: 4 * KIB,
  /** The diff of a session's changes. It has at most `files` files, and leaves out one that is over `diffBytes`. */
  reviewBytes: 512 * KIB,
  /** What one hook may tell an agent. Clients cut a hook's output at 10,000 characters or more. */
  hookCharacters: 9000,
  files: 200,
  options: 12,
  pictures: 4,
  pictureBytes: 2 * MIB,
  links: 8,
  linkCharacters: 2048,
  keyCharacters: 200,
  nesting: 32,
  /** Keys and values in one input. The largest valid ask has under 2,000. */
  values: 20_000,
  /** Problems in one refusal: room for one in each file and each field. */
  problems: 300,
  /** The diffs of one need, and their changed lines: the most that a person could review. */
  diffBytes: MIB,
  diffLines: 10_000,
  titleCharacters: 80,
  rulesAtOnce: 500,
  ruleDays: 365,
  subStates: 6,
  subStateName: 40,
  subStateDescription: 300,
} as const;
