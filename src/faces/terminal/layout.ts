import { visibleLines, widthOf, wrap } from './text';

const MOST_PROSE_WIDTH = 100;

/** Text that an agent wrote, made safe, wrapped and indented. */
export function prose(text: string, width: number, indent = ''): string[] {
  const lines = visibleLines(text.trimEnd());
  const room = Math.max(10, Math.min(width, MOST_PROSE_WIDTH) - indent.length);
  return (Number.isFinite(width) ? lines.flatMap((line) => wrap(line, room)) : lines).map((line) => indent + line);
}

/** Puts a blank line between the sections that have anything in them. */
export function sections(...parts: (readonly string[])[]): string[] {
  return parts.filter((part) => part.length > 0).flatMap((part, index) => (index === 0 ? part : ['', ...part]));
}

/** Parts joined on as many lines as they need. */
export function flowed(parts: readonly string[], joint: string, width: number): string[] {
  const lines: string[] = [];
  for (const part of parts) {
    const longer = `${lines.at(-1)}${joint}${part}`;
    if (lines.length > 0 && widthOf(longer) <= width) lines[lines.length - 1] = longer;
    else lines.push(part);
  }
  return lines;
}
