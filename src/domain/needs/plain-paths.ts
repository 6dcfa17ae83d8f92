import { fileTypeOf } from './file-types';
import { roleByContent } from './guarded-content';
import { roleByPath } from './guarded-roles';
import { schemaPathReason } from './schema-paths';

/** Rust's `#![attribute]` is no interpreter line. */
const SHEBANG = /^\uFEFF?#!(?!\[)/;

/**
 * Why a file is not shown to be ordinary source, tests, docs or application data; nothing where it is.
 * `path` starts at the project's root. `texts` are what is known of its content, before the change and after.
 */
export function whyNotOrdinary(path: string, texts: string[] = []): string | undefined {
  // Some file systems take names that differ in case, or in the form of a letter, as one.
  const parts = path.normalize('NFKC').toLowerCase().split('/');
  if (parts.some((part) => part.startsWith('.'))) return `${path} is a dot-file or in a dot-folder`;
  const schema = schemaPathReason(path, []);
  if (schema) return schema;
  const [name = '', folders] = [parts.at(-1), parts.slice(0, -1)];
  const type = fileTypeOf(name, folders);
  const role = roleByPath(name, folders, type);
  if (role) return `${path} is ${role}`;
  if (!type) return `${path} is not of a type known to be source, tests, docs or application data`;
  if (texts.some((text) => SHEBANG.test(text))) return `${path} is a script`;
  const shown = roleByContent(path, type, texts.join('\n'));
  return shown && `${path} reads as ${shown}`;
}
