import type { Ask } from '../../../schemas/need';

export const PROJECT: Record<string, string> = {
  'db.ts': 'export const pool = {\n  size: 10,\n  idleSeconds: 30,\n};\n',
  'log.ts': "export const level = 'debug';\n",
  'migrations/001-orders.sql': 'CREATE TABLE orders (id bigint, total numeric, fax text);\n',
};

export const PUSH = 'npm test && git push origin fix-checkout';

export const POOL: Ask = {
  kind: 'edit',
  title: 'Raise the pool size to 20?',
  why: 'Checkout times out at peak, with all ten connections busy.',
  options: [
    { key: 'y', label: 'Raise it', consequence: 'Twice the connections on the database' },
    { key: 'n', label: 'Leave it', consequence: 'Time-outs go on' },
  ],
  recommendation: 'y',
  evidence: { files: [{ path: 'db.ts', old: 'size: 10', new: 'size: 20' }] },
};

export const LAZY: Ask = { ...POOL, evidence: {}, recommendation: '' };

export const LOG_LEVEL: Ask = {
  kind: 'edit',
  title: 'Log at info level in production?',
  why: 'Debug lines are nine tenths of the log.',
  options: [
    { key: 'y', label: 'Use info', consequence: 'A smaller log, with less detail' },
    { key: 'n', label: 'Keep debug', consequence: 'The log stays noisy' },
  ],
  recommendation: 'y',
  default: 'y',
  decideBy: '1h',
  evidence: { files: [{ path: 'log.ts', old: "'debug'", new: "'info'" }] },
};

export const LEFT_OPEN: Ask[] = [
  {
    kind: 'edit',
    title: 'Drop the fax column?',
    why: 'Nothing has read it for two years.',
    options: [
      { key: 'y', label: 'Drop it', consequence: 'The stored numbers are gone for good' },
      { key: 'n', label: 'Keep it', consequence: 'One dead column stays' },
    ],
    recommendation: 'y',
    evidence: {
      files: [{ path: 'migrations/002-drop-fax.sql', content: 'ALTER TABLE orders DROP COLUMN fax;\n' }],
      note: '312 of 90,000 orders have a value. Backups keep them for 30 days.',
    },
  },
  {
    kind: 'credential',
    title: 'Log in to the registry',
    why: 'The release image cannot be pushed.',
    evidence: { note: 'Run `docker login` in any shell on this host.' },
  },
  {
    kind: 'choice',
    title: 'Page by cursor or offset?',
    why: 'The orders list is too long for one reply.',
    options: [
      { key: 'a', label: 'Cursor', consequence: 'Steady speed, but no jump to page 40' },
      { key: 'b', label: 'Offset', consequence: 'Any page, but late ones are slow' },
    ],
    recommendation: 'a',
    default: 'a',
    decideBy: '4h',
    evidence: { note: 'Timed both on 90,000 rows: 3 ms against 410 ms for the last page.' },
  },
];
