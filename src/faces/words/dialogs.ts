import type { DialogContent } from '../../../schemas/dialog';

export const TOO_LARGE = 'It is too large to be shown whole, so it can be allowed only in its pane.';

export function dialogTitle({ type, tool }: Pick<DialogContent, 'type' | 'tool'>): string {
  return { permission: `Allow ${tool || 'a tool'}?`, form: 'The agent asks', plan: 'Approve the plan?' }[type];
}
