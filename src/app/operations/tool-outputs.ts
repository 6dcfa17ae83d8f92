// What the MCP tools promise to return. Each shape is open, so that a later release can add keys.
// The shapes are functions, as only an MCP server should pay for building them.
import * as z from 'zod/mini';
import { OWNERS, SIDES } from '../../../schemas/board';
import { storedEnum } from '../../../schemas/fields';
import { HEALTHS } from '../../../schemas/fleet';
import { IMPACTS, KINDS, LEVELS } from '../../../schemas/need';
import { RULERS } from '../../../schemas/ruling';
import { AGENT_STATES } from '../../../schemas/session';
import type { NeedView } from '../../domain/needs/view';
import { describeOutcome } from '../../domain/rulings/wording';
import { SESSION_MARKS } from '../../domain/sessions/mark';

const text = z.string();
const known = z.nullable(z.number());

function row(): z.ZodMiniObject {
  const part = z.optional(z.array(z.looseObject({ path: text, hunks: z.optional(z.array(z.number())) })));
  return z.looseObject({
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
}

export function viewShape(): z.ZodMiniObject {
  return z.extend(row(), {
    earlier: z.optional(z.array(z.pick(row(), { id: true, status: true, ruling: true }))),
    evidence: z.looseObject({ files: z.array(z.looseObject({ path: text, diff: text })), note: text }),
    evidenceState: z.enum(['none', 'fresh', 'partly-applied', 'applied', 'stale', 'unverifiable']),
    appliedAt: z.nullable(text),
    comments: z.array(z.looseObject({ by: text, at: text, text })),
  });
}

export function toldShape(): z.ZodMiniObject {
  return z.extend(viewShape(), { message: text });
}

/** The answer that `toldShape` describes: a need, and a sentence on where it stands. */
export function withOutcome(view: NeedView): object {
  return { ...view, message: describeOutcome(view) };
}

export function waitedShape(): z.ZodMiniObject {
  return z.extend(toldShape(), {
    outcome: z.enum(['pending', 'commented', 'ruled', 'defaulted', 'withdrawn']),
  });
}

function unreadable(): z.ZodMiniType {
  return z.array(z.looseObject({ file: text, problem: text }));
}

export function listingShape(): z.ZodMiniObject {
  return z.looseObject({ needs: z.array(row()), unreadable: unreadable() });
}

export function historyShape(): z.ZodMiniObject {
  return z.looseObject({
    entries: z.array(
      z.looseObject({ id: text, type: text, at: text, title: text, status: text, chosen: text, note: text }),
    ),
    next: z.nullable(text),
    unreadable: unreadable(),
  });
}

function item(): z.ZodMiniObject {
  return z.looseObject({
    key: text,
    value: text,
    about: text,
    whose: storedEnum(OWNERS),
    at: text,
    by: storedEnum(SIDES),
    revision: z.number(),
  });
}

export function boardShape(): z.ZodMiniObject {
  return z.extend(z.partial(item()), {
    items: z.optional(z.array(item())),
    entry: z.optional(z.nullable(text)),
    dropped: z.optional(z.boolean()),
  });
}

export function setShape(): z.ZodMiniObject {
  return z.looseObject({
    revision: z.number(),
    change: z.nullable(text),
    states: z.array(z.looseObject({ id: text, name: text, description: text })),
  });
}

export function statusShape(): z.ZodMiniObject {
  return z.looseObject({
    needsYou: z.number(),
    allClear: z.boolean(),
    blindSpots: z.array(z.looseObject({ cause: text, message: text, mend: text })),
    columns: z.array(z.looseObject({ id: text, name: text, count: z.number() })),
    needs: z.array(row()),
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
    snoozed: z.array(z.looseObject({ type: text, id: text, until: text })),
    undelivered: z.array(row()),
    defaulted: z.array(row()),
    quota: z.array(z.looseObject({ host: text, window: text, usedPercent: known, resetsAt: z.nullable(text) })),
    hosts: z.array(z.looseObject({ host: text, publishedAt: z.nullable(text), silent: z.boolean() })),
    board: z.array(z.extend(item(), { board: text })),
    unreadable: unreadable(),
  });
}
