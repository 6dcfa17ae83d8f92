import * as yaml from 'yaml';
import { unwrapped } from './read-yaml';

/** Deletes a key. Its comments, and those inside it, move to the top of the file. */
function deleteKeeping(document: yaml.Document, path: string[]): void {
  const parent = document.getIn(path.slice(0, -1), true);
  const pair = yaml.isMap(parent) && parent.items.find(({ key }) => String(key) === path.at(-1));
  if (!pair) return;
  const comments = [pair.key, pair.value].filter(yaml.isNode).flatMap((node) => [node.commentBefore, node.comment]);
  document.commentBefore = [document.commentBefore, ...comments].filter(Boolean).join('\n') || null;
  parent.items.splice(parent.items.indexOf(pair), 1);
}

/**
 * A YAML text with these values under dotted names. A value of nothing takes its key out, with the mappings that it
 * leaves empty. Comments stay, but the layout may change. It gives nothing for a text that is not YAML.
 */
export function withSettings(text: string, settings: Record<string, string | undefined>): string | undefined {
  const document = yaml.parseDocument(unwrapped(text));
  if (document.errors.length > 0) return undefined;
  const changed = Object.entries(settings).filter(([name, value]) => document.getIn(name.split('.')) !== value);
  for (const [name, value] of changed) {
    const path = name.split('.');
    if (value === undefined) deleteKeeping(document, path);
    for (let depth = path.length - 1; depth > 0; depth--) {
      const parent = document.getIn(path.slice(0, depth));
      if (!parent || (yaml.isMap(parent) && parent.items.length === 0)) deleteKeeping(document, path.slice(0, depth));
    }
    if (value !== undefined) document.setIn(path, value);
  }
  return changed.length === 0 ? text : document.toString({ lineWidth: 0 }).replace(/^\{\}\n/m, '');
}
