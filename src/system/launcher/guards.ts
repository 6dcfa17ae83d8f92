// A client takes some exit statuses of a hook as an order: to deny a prompt or a tool, to go on with a turn, or to wake.
// A broken install can exit with any status, and even the launcher may be what is broken. So the shell code that lets
// only a safe status through stands in the client's own settings, around our command.

/** What a wake exits with in place of 2, which is also a shell's status for a damaged script. */
const WAKE_STATUS = 75;

/** The text before the command, and the text after it. */
const GUARDS = {
  /** Status 1 is shown as a warning. Any login shell can run this. */
  warns: ['', ' || exit 1'],
  /** The same, for a client that signals only the shell at a time-out, and then waits for the output to close. */
  warnsAndStops: ['exec 3<&0; ', " <&3 & trap 'kill $!' TERM; wait $! || exit 1"],
  /** For an event at which a failure or any output may deny. */
  silent: ['', ' >/dev/null || true'],
  /** The same, but the answer that ends a turn gets through. */
  onlyStops: ['said=$(', `); case $said in *'"interrupt":true'*) echo "$said";; esac`],
  /** Only a real wake exits 2. */
  wakes: ['', ` --wake-status ${WAKE_STATUS}; [ $? != ${WAKE_STATUS} ] || exit 2`],
} as const;

export type Guard = keyof typeof GUARDS;

export function guarded(command: string, guard: Guard): string {
  return GUARDS[guard].join(command);
}

/** The command inside a guard, or before a plain `|| true`. */
export function unguarded(text: string): string {
  const isAround = ([before, after]: readonly [string, string]): boolean =>
    text.startsWith(before) && text.endsWith(after);
  const guard = Object.values(GUARDS).findLast(isAround);
  return guard ? text.slice(guard[0].length, -guard[1].length) : text.replace(/ \|\| true$/, '');
}
