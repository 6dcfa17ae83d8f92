// What the MCP tools promise to return. Each shape is open, so that a later release can add keys.
import * as z from 'zod/mini';
import { OWNERS, SIDES } from '../../../schemas/board';
import { storedEnum } from '../../../schemas/fields';
import { HEALTHS } from '../../../schemas/fleet';
import { KINDS } from '../../../schemas/names';
import { IMPACTS, LEVELS } from '../../../schemas/need';
import { RULERS } from '../../../schemas/ruling';
import { AGENT_STATES } from '../../../schemas/session';
import { SESSION_MARKS } from '../../domain/sessions/mark';

const text = z.string();
const known = z.nullable(z.number());

const part = z.optional(z.array(z.looseObject({ path: text, hunks: z.optional(z.array(z.number())) })));

const row = z.looseObject({
  id: text,
  createdAt: text,
  kind: storedEnum(KINDS),
  level: storedEnum(LEVELS),
  impact: storedEnum(IMPACTS),
  reversible: z.boolean(),
  title: text,
  why: text,
  options: z.array(z.looseObject({ key: text, label: text, consequence: text })),
  recommendation: text,
  default: text,
  decideBy: text,
  applyOn: text,
  digest: text,
  status: z.enum(['open', 'ruled', 'defaulted', 'withdrawn']),
  ruling: z.nullable(z.looseObject({ key: text, note: text, by: z.enum(RULERS), at: text, only: part, left: part })),
  seen: z.boolean(),
  held: z.boolean(),
  overdue: z.boolean(),
  snoozedUntil: z.nullable(text),
  defaultAt: text,
});

export const viewShape = z.extend(row, {
  earlier: z.optional(z.array(z.pick(row, { id: true, status: true, ruling: true }))),
  evidence: z.looseObject({ files: z.array(z.looseObject({ path: text, diff: text })), note: text }),
  evidenceState: z.enum(['none', 'fresh', 'partly-applied', 'applied', 'stale', 'unverifiable']),
  appliedAt: z.nullable(text),
  comments: z.array(z.looseObject({ by: text, at: text, text })),
});

export const toldShape = z.extend(viewShape, { message: text });
export const waitedShape = z.extend(toldShape, {
  outcome: z.enum(['pending', 'commented', 'ruled', 'defaulted', 'withdrawn']),
});

const unreadable = z.array(z.looseObject({ file: text, problem: text }));
const blindSpots = z.array(z.looseObject({ cause: text, message: text, mend: text }));
export const listingShape = z.looseObject({ needs: z.array(row), unreadable, blindSpots: z.optional(blindSpots) });

export const historyShape = z.looseObject({
  entries: z.array(
    z.looseObject({ id: text, type: text, at: text, title: text, status: text, chosen: text, note: text }),
  ),
  next: z.nullable(text),
  unreadable,
  blindSpots: z.optional(blindSpots),
});

const item = z.looseObject({
  key: text,
  value: text,
  about: text,
  whose: storedEnum(OWNERS),
  at: text,
  by: storedEnum(SIDES),
  revision: z.number(),
});

export const boardShape = z.extend(z.partial(item), {
  items: z.optional(z.array(item)),
  entry: z.optional(z.nullable(text)),
  dropped: z.optional(z.boolean()),
});

export const setShape = z.looseObject({
  revision: z.number(),
  change: z.nullable(text),
  states: z.array(z.looseObject({ id: text, name: text, description: text })),
});

export const statusShape = z.looseObject({
  needsYou: z.number(),
  allClear: z.boolean(),
  blindSpots,
  columns: z.array(z.looseObject({ id: text, name: text, count: z.number() })),
  needs: z.array(row),
  sessions: z.array(
    z.looseObject({
      id: text,
      host: text,
      agent: text,
      agentState: z.nullable(storedEnum(AGENT_STATES)),
      health: z.enum(HEALTHS),
      mark: z.enum(SESSION_MARKS),
      since: text,
      contextUsedPercent: known,
      cost: known,
    }),
  ),
  unread: z.array(z.looseObject({ id: text, host: text, since: text, message: text })),
  snoozed: z.array(z.looseObject({ type: text, id: text, until: text })),
  undelivered: z.array(row),
  defaulted: z.array(row),
  quota: z.array(z.looseObject({ host: text, window: text, usedPercent: known, resetsAt: z.nullable(text) })),
  hosts: z.array(z.looseObject({ host: text, publishedAt: z.nullable(text), silent: z.boolean() })),
  board: z.array(z.extend(item, { board: text })),
  unreadable,
});
