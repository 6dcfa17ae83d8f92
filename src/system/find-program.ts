import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function pathFolders(searchPath: string | undefined): string[] {
  return (searchPath ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
}

/** Where a shell with this PATH would find the program. It runs nothing. */
export function findProgram(name: string, searchPath: string | undefined): string | undefined {
  return pathFolders(searchPath)
    .map((folder) => join(folder, name))
    .find(isProgram);
}
