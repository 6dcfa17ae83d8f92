/** A line of prose, or the place where code, a table or a quotation stood. */
export interface Block {
  kind: 'text' | 'item' | 'heading' | 'code' | 'aside';
  text: string;
}

const TAIL_CHARS = 12_000;
const FENCE = /^(?:[-*] |\d{1,2}\. )?(`{3,40}|~{3,40})([^`]*)$/;
const MARKER = /^(?:[-*+•◦▪]|\(?\d{1,2}[.)]|\(?[a-eA-E]\))\s+(?:\[[ xX]\]\s+)?/;
const HEADING = /^#{1,6}\s+|^\*\*[^*]{1,60}[^*.?!]\*\*:?$/;
/** Horizontal rules, and directives that clients append. */
const NOT_PROSE = /^(?:[-*_=─━`]{3}[-*_=─━` ]*$|::[a-z-]{1,40}\{|<\/?[a-z][\w-]{0,40}>|co-authored-by:|🤖)/i;
const ASIDE = /^(?:[|│┌├└╭╰]|>(?! ?(?:\*\*|\[!|⚠)))/;
const STATUS_ROW = /^\|([^|]{1,80})(?:\|[^|]{0,200}){0,3}?\|[^\w|]{0,8}(running|queued)\b/i;
const REFERENCES = /^[#* ]{0,8}(?:sources|references|citations)[*: ]{0,4}$/i;

export function toBlocks(message: string): Block[] {
  const lines = message
    .slice(-TAIL_CHARS)
    .split(/\r\n?|\n/)
    .map((line) => line.trim());
  const blocks: Block[] = [];
  let fence = fenceOpenAtStart(lines);
  let inReferences = false;
  for (const line of lines) {
    const [, marks, info] = FENCE.exec(line) ?? [];
    if (fence) {
      if (marks?.startsWith(fence) && !info) fence = undefined;
    } else if (marks) {
      fence = marks;
      blocks.push({ kind: 'code', text: '' });
    } else if (line && !NOT_PROSE.test(line)) {
      inReferences = REFERENCES.test(line) || (inReferences && MARKER.test(line));
      const block = toBlock(line);
      if (!inReferences && !(block.kind === 'aside' && blocks.at(-1)?.kind === 'aside')) blocks.push(block);
    }
  }
  return blocks;
}

/** A cut can fall inside a code block. Its closing fence then has no partner. */
function fenceOpenAtStart(lines: string[]): string | undefined {
  const fences = lines.map((line) => FENCE.exec(line));
  const at = fences.findIndex(Boolean);
  const [, marks, info] = fences[at] ?? [];
  const looksLikeAnOpening = info || lines[at - 1] === '' || lines[at - 1]?.endsWith(':');
  return !looksLikeAnOpening && fences.filter(Boolean).length % 2 === 1 ? marks : undefined;
}

/** Tables are ignored, except for a row with a job's state: "| e2e | running |" reads as "e2e is running". */
function statusRow(line: string): Block | undefined {
  const [, name, state] = STATUS_ROW.exec(line) ?? [];
  return state ? { kind: 'item', text: `${name} is ${state.toLowerCase()}` } : undefined;
}

function toBlock(line: string): Block {
  if (ASIDE.test(line)) return statusRow(line) ?? { kind: 'aside', text: '' };
  if (HEADING.test(line)) return { kind: 'heading', text: line.replace(/^#+\s+/, '') };
  if (MARKER.test(line)) return { kind: 'item', text: line.replace(MARKER, '') };
  return { kind: 'text', text: line };
}
