export function isOnlyAServer(task: { command?: string; description?: string }): boolean {
  return /\b(run dev|vite|http\.server|dev server)\b/i.test(`${task.command ?? ''} ${task.description ?? ''}`);
}
