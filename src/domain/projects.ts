import { lastPartOf } from './text/words';

/** A need, or anything else that has a folder. */
export type InProject = { project?: string | undefined } & ({ cwd: string } | { pane: { cwd: string } });

/** A record from an older release names no project, so its folder's name stands in. */
export function projectOf(record: InProject): string {
  return record.project || lastPartOf('cwd' in record ? record.cwd : record.pane.cwd);
}

/** Names match in any case, and however their accents are encoded. */
export function projectKey(name: string): string {
  return name.trim().normalize().toLowerCase();
}

export function isInProject(record: InProject, name: string): boolean {
  return projectKey(projectOf(record)) === projectKey(name);
}

/** The groups come in the order of their first items. */
export function groupedByProject<T>(items: readonly T[], nameOf: (item: T) => string): { name: string; items: T[] }[] {
  const groups = new Map<string, { name: string; items: T[] }>();
  for (const item of items) {
    const name = nameOf(item);
    const group = groups.get(projectKey(name)) ?? { name, items: [] };
    group.items.push(item);
    groups.set(projectKey(name), group);
  }
  return [...groups.values()];
}
