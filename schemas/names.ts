// The names that the page needs too. They stand apart from the schemas, so that it loads no zod.

export const KINDS = [
  'edit',
  'schema',
  'choice',
  'spend',
  'irreversible',
  'credential',
  'quota',
  'constraint',
] as const;

export const NEED_ID = String.raw`\d{6}-\d{4}-[0-9a-f]{4}`;
export const REPLY_ID = 'r-[0-9a-f]{12}';
