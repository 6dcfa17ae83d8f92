import { asNeedsError, type Problem } from '../../domain/errors';
import type { Client } from './clients';
import { SettingsFile } from './settings-file';
import { type FileEdit, leftAlone } from './user-file';

/** Two of these may be one file, and are then one object. */
export type ClientFiles = Record<keyof Client['files'], SettingsFile>;

/** A refusal names every file that cannot be read, not only the first. */
export function openFiles({ files }: Client, open: (path: string) => SettingsFile = SettingsFile.read): ClientFiles {
  const problems: Problem[] = [];
  const opened = new Map<string, SettingsFile>();
  for (const path of new Set(Object.values(files))) {
    try {
      opened.set(path, open(path));
    } catch (error) {
      problems.push(...asNeedsError(error).problems);
    }
  }
  const [hooks, settings, mcp] = [files.hooks, files.settings, files.mcp].map((path) => opened.get(path));
  if (!hooks || !settings || !mcp) throw leftAlone(problems);
  return { hooks, settings, mcp };
}

export function fileEditsOf(files: ClientFiles): FileEdit[] {
  return [...new Set(Object.values(files))].map((file) => file.edit());
}
