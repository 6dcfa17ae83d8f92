import { asNeedsError, messageOf, orNothing, type Problem } from '../../domain/errors';
import { canonical, same } from '../../domain/hash';
import { isMapping } from '../../domain/shape/values';
import { redact } from '../../domain/text/secrets';
import { decodeText } from '../files/read';
import { editJson, parseJsonc } from './edit-json';
import { editToml, parseToml, type Table, valueAt } from './edit-toml';
import { type FileEdit, invalid, missingFile, readUserFile, type UserFile, uneditableFiles } from './user-file';

type Path = readonly string[];

function isToml({ path }: UserFile): boolean {
  return path.endsWith('.toml');
}

function contentOf(file: UserFile): Table {
  let content: unknown;
  try {
    const parseJson = file.isJsonc ? parseJsonc : JSON.parse;
    content = isToml(file) ? parseToml(file.text) : parseJson(file.text.trim() === '' ? '{}' : file.text);
  } catch (error) {
    const where = error instanceof Error && 'line' in error ? `, line ${error.line}` : '';
    const [reason = ''] = redact(messageOf(error)).split('\n');
    throw invalid(file.path, `it is not valid ${isToml(file) ? 'TOML' : 'JSON'} (${reason}${where})`);
  }
  if (isMapping(content)) return content;
  throw invalid(file.path, 'it does not hold a JSON object');
}

function isEmpty(value: unknown): boolean {
  return value === undefined || ['[]', '{}'].includes(canonical(value));
}

/** Puts back into `content` each key that was empty in `original`, and that has gone since `read`. */
function keepEmptyKeys(content: Table, read: Table, original: Table): void {
  for (const [key, value] of Object.entries(original).filter(([each]) => each in read)) {
    const [now, before] = [content[key] ?? {}, read[key]];
    if (value === null || isEmpty(value)) content[key] ??= value;
    else if (isMapping(value) && isMapping(now) && isMapping(before)) {
      keepEmptyKeys(now, before, value);
      if (!isEmpty(now)) content[key] = now;
    }
  }
}

/** A client's JSON or TOML file. Changes stay in memory; `edit` gives the text that they come to. */
export class SettingsFile {
  private readonly content: Table;

  constructor(readonly file: UserFile) {
    this.content = contentOf(file);
  }

  static read(path: string, isJsonc = false): SettingsFile {
    return new SettingsFile({ ...readUserFile(path), isJsonc });
  }

  get(path: Path): unknown {
    return valueAt(this.content, path) ?? undefined;
  }

  table(path: Path): Table {
    if (path.length > 1) this.table(path.slice(0, -1));
    const value = this.get(path) ?? {};
    if (isMapping(value)) return value;
    throw invalid(this.file.path, `${path.join('.')} is not a table of keys`);
  }

  list(path: Path): unknown[] {
    this.table(path.slice(0, -1));
    const value = this.get(path) ?? [];
    if (Array.isArray(value)) return value;
    throw invalid(this.file.path, `${path.join('.')} is not a list`);
  }

  /** Nothing, an empty list and an empty table each take the key out, with every table that this leaves empty. */
  set(path: Path, value: unknown): void {
    const [above, key] = [path.slice(0, -1), path.at(-1)];
    if (key === undefined) return;
    const parent = this.table(above);
    if (isEmpty(value) && !(key in parent)) return;
    if (isEmpty(value)) delete parent[key];
    else parent[key] = value;
    this.set(above, parent);
  }

  /** `set` takes out what it leaves empty. This keeps the keys that were empty before set-up too. */
  keepEmptyKeysOf(bytes: Buffer | undefined): void {
    const original = bytes && orNothing(() => contentOf({ ...this.file, text: decodeText(bytes) }));
    if (original) keepEmptyKeys(this.content, contentOf(this.file), original);
  }

  edit(): FileEdit {
    const { file, content } = this;
    if (same(content, contentOf(file))) return { file, text: file.text };
    const text = isToml(file) ? editToml(file.text, content) : editJson(file.text, content);
    if (text !== undefined) return { file, text };
    const mend = isToml(file) ? 'Give each table a [header] of its own.' : undefined;
    throw invalid(file.path, 'its layout cannot be kept through this change', mend);
  }
}

/** Opens each file once, and gives the way to get one by its path. A refusal names every file that cannot be read. */
export function openSettings(paths: string[], isJsonc = false, asEmpty = false): (path: string) => SettingsFile {
  const problems: Problem[] = [];
  const opened = new Map<string, SettingsFile>();
  for (const path of paths) {
    try {
      opened.set(path, asEmpty ? new SettingsFile(missingFile(path)) : SettingsFile.read(path, isJsonc));
    } catch (error) {
      problems.push(...asNeedsError(error).problems);
    }
  }
  if (opened.size < paths.length) throw uneditableFiles(problems);
  return (path) => opened.get(path) as SettingsFile;
}

/** For files that we only look at, such as a project's settings. One that cannot be read is not ours to report. */
export function readableSettings(paths: string[], isJsonc = false): SettingsFile[] {
  return paths.flatMap((path) => orNothing(() => SettingsFile.read(path, isJsonc)) ?? []);
}

/** Of several files, the strongest first, the one whose value for `key` is in force. */
export function fileThatSets(files: SettingsFile[], key: Path): SettingsFile | undefined {
  return files.find((file) => file.get(key) !== undefined);
}
