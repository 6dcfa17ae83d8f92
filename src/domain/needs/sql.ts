/** `language` decides whether lower-case keywords count as SQL: `delete from` is also English. */
export interface Passage {
  text: string;
  language: 'sql' | 'code' | 'prose';
}

/** How far past its keywords a statement is read. The bound keeps the work linear. */
const REACH = 400;

const NAME =
  /(?:if\s+(?:not\s+)?exists\s+|only\s+)?(?:["`[]?[\w$%{}#]{1,64}["`\]]?\.){0,2}(?:["`[][\w$]{1,64}["`\]]|[\w$%{}#]{1,64})/
    .source;
const ENGLISH =
  /^\s+(?:the|an?|this|that|these|those|my|your|our|their|its|it|here|there|of|in|to|for|from|and|or|is|support|cells?|rows?|headers?|widths?|names?|layout|view)(?![\w;])/i;
const CLOSED = new RegExp(
  `^\\s+${NAME}\\s*(?:;|(?:cascade|restrict|returning|restart)\\b)|^\\s+if\\s+(?:not\\s+)?exists\\b`,
  'i',
);
const SHAPED = new RegExp(`^\\s+${NAME}(?: ?["'\`]|\\s*\\(|\\s+(?:add|drop|alter|rename|modify|as\\s+select)\\b)`, 'i');
const ENDS_LINE = new RegExp(`^\\s+(?:${NAME}[ \\t]*(?:,|\\r?\\n|$)|["'\`]\\s*\\+)`, 'i');

function isSql(keywords: string, tail: string, { language }: Passage): boolean {
  if (language === 'sql' || keywords === keywords.toUpperCase()) return true;
  if (ENGLISH.test(tail)) return false;
  if (CLOSED.test(tail)) return true;
  if (language === 'prose') return !/from$/i.test(keywords) || SHAPED.test(tail) || /^\s+[a-z]+[_.][a-z]/i.test(tail);
  // "Delete from cart" on a button starts with a capital, as SQL rarely does.
  return keywords === keywords.toLowerCase() && (SHAPED.test(tail) || ENDS_LINE.test(tail));
}

/** Whether a WHERE belongs to this DELETE, perhaps on a later line or in the next piece of a joined string. */
function hasWhere(tail: string): boolean {
  const where = tail.search(/(?:\b|(?<=\\n))where\b/i);
  if (where === -1) return false;
  const between = tail.slice(0, where).replace(/\$\{[^{}]*\}/g, 'name');
  if (/;|\b(?:delete\s+from|without|no)\b/i.test(between)) return false;
  if (/\b(?:using|join)\b/i.test(between)) return true;
  return !/\)|\.\s+$|\b(?:select|update|insert)\s/i.test(between) && (between.match(/\w+/g)?.length ?? 0) <= 8;
}

function* statements(passage: Passage, keywords: RegExp): Generator<{ name: string; tail: string }> {
  for (const match of passage.text.matchAll(keywords)) {
    const end = match.index + match[0].length;
    const tail = passage.text.slice(end, end + REACH);
    if (isSql(match[0], tail, passage)) yield { name: match[0].toUpperCase().replace(/\s+/g, ' '), tail };
  }
}

/** The forms that leave out TABLE or COLUMN. A bare `truncate` outside a SQL file is a CSS class or a function. */
function shortForm({ text, language }: Passage): string | undefined {
  const truncates = language === 'sql' ? /(?:^|;)[ \t]*truncate\s+["`\w]/im : /\bTRUNCATE[ \t]+["`]?[a-z]/;
  if (truncates.test(text)) return 'TRUNCATE';
  const drops =
    /\balter\s+table\s+(?:if\s+exists\s+|only\s+)?\S{1,130}\s+drop\s+(?!constraint|index|key|primary|foreign|check|default)["`\w]/i;
  return drops.test(text) ? 'DROP COLUMN' : undefined;
}

export function destructiveStatement(passage: Passage): string | undefined {
  const keywords =
    /(?:\b|(?<=\\n))(?:drop\s+(?:table|column|database|schema)|truncate\s+table|delete\s+from)(?![\w-])/gi;
  for (const { name, tail } of statements(passage, keywords)) {
    if (name !== 'DELETE FROM') return name;
    if (!hasWhere(tail)) return 'DELETE FROM without WHERE';
  }
  return shortForm(passage);
}

export function tableStatement(passage: Passage): string | undefined {
  const keywords =
    /(?:\b|(?<=\\n))(?:create\s+(?:or\s+replace\s+)?(?:(?:temp|temporary|unlogged|virtual|external)\s+)?|alter\s+)table(?![\w-])/gi;
  const [first] = statements(passage, keywords);
  return first?.name;
}
