import type { NeedView } from '../needs/view';

/** The files on this host decide. On another host, or once they have changed, the record that `apply` wrote decides. */
export function isInFiles({ evidenceState, appliedAt }: Pick<NeedView, 'evidenceState' | 'appliedAt'>): boolean {
  if (evidenceState === 'applied' || evidenceState === 'partly-applied') return true;
  return appliedAt !== null && evidenceState !== 'fresh';
}

/** The ruling in force chooses the diff, or a part of it. */
export function isDiffChosen({ status, ruling, applyOn }: NeedView): boolean {
  return status !== 'withdrawn' && ruling?.key === applyOn;
}

export function leftInFilesWarning({ id, evidenceState, pane }: NeedView): string {
  const where = evidenceState === 'unverifiable' ? ` on ${pane.host}` : '';
  const mend = `\`needs revert ${id}\` and then \`needs apply ${id}\`${where && ' there'} leave only the part that was taken`;
  return `Some of what was left has been applied already, and is still in the files${where}. ${mend}.`;
}

/** What the person is told when a diff is in the files and no ruling in force chooses it; otherwise nothing. */
export function overruledWarning(need: NeedView): string | undefined {
  if (need.leftInFiles) return leftInFilesWarning(need);

  const wasAnswered = need.rulings.length > 0 || need.status === 'withdrawn' || need.appliedAt !== null;
  if (isDiffChosen(need) || !wasAnswered || !isInFiles(need)) return undefined;
  const revert = `\`needs revert ${need.id}\``;
  if (need.evidenceState === 'stale') {
    return `Its diff was applied already, and may still be in the files. They have changed since, so ${revert} may refuse.`;
  }
  const what = need.evidenceState === 'partly-applied' ? 'Part of its diff' : 'Its diff';
  const where = need.evidenceState === 'unverifiable' ? ` on ${need.pane.host}` : '';
  return `${what} has been applied already, and is still in the files${where}. ${revert}${where && ' there'} takes it out.`;
}

/** The person chose the diff, and it can no longer be applied. */
export function choseStaleDiff({ evidenceState, ruling, applyOn }: NeedView): boolean {
  return evidenceState === 'stale' && ruling?.key === applyOn;
}
