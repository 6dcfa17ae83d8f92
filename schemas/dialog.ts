import * as z from 'zod/mini';
import { filled, storedEnum, time } from './fields';
import { checkoutSchema } from './need';
import { stampFields } from './stamp';

export const DIALOG_ID = 'd-[0-9a-f]{24}';
const DIALOG_TYPES = ['permission', 'form', 'plan'] as const;

const text = z.optional(z.string());

const limit = z.optional(z.number());

/** What an MCP server asks of one answer, under JSON Schema's own names. */
const fieldSchema = z.lazy(() =>
  z.looseObject({
    name: z.string(),
    type: storedEnum(['string', 'number', 'integer', 'boolean', 'array']),
    required: z.boolean(),
    description: text,
    /** Labels, or one text. It is sent only as the person's own pick. */
    default: z.optional(z.array(z.string())),
    minimum: limit,
    maximum: limit,
    exclusiveMinimum: limit,
    exclusiveMaximum: limit,
    minLength: limit,
    maxLength: limit,
    minItems: limit,
    maxItems: limit,
    format: text,
    pattern: text,
  }),
);
export type Field = z.infer<typeof fieldSchema>;

const questionSchema = z.lazy(() =>
  z.looseObject({
    question: z.string(),
    header: z.string(),
    multiSelect: z.boolean(),
    /** It takes no free text. */
    onlyOptions: z.optional(z.boolean()),
    /** `sentAs` is the value that an MCP server gets for the label. */
    options: z.array(z.looseObject({ label: z.string(), description: z.string(), preview: text, sentAs: text })),
    field: z.optional(fieldSchema),
  }),
);
export type Question = z.infer<typeof questionSchema>;

const contentSchema = z.lazy(() =>
  z.looseObject({
    type: storedEnum(DIALOG_TYPES),
    tool: z.string(),
    cwd: z.string(),
    /** Its session's project, and the checkout that it works in. */
    project: text,
    checkout: z.optional(checkoutSchema),
    command: text,
    /** It asks for one command or one call of an MCP tool, and for nothing more, such as to leave the sandbox. */
    rulesApply: z.optional(storedEnum(['command', 'tool'])),
    /** `leadsTo` is the file that is changed, where a symbolic link makes that another than `path`. */
    files: z.optional(z.array(z.looseObject({ path: z.string(), diff: z.string(), leadsTo: text }))),
    plan: text,
    questions: z.optional(z.array(questionSchema)),
    /** The MCP server that asks, with its message, and the page that it wants opened in place of a form. */
    server: text,
    message: text,
    url: text,
    /** All other input of the tool, so that nothing is allowed unseen. */
    details: z.optional(z.array(z.looseObject({ name: z.string(), value: z.string() }))),
    /** What `allow --always` would grant, in words. */
    always: z.optional(z.array(z.string())),
    /** What `--mode` may name when a plan is approved. */
    modes: z.optional(z.array(z.string())),
    /** A credential in it is masked. Its own host keeps the exact text while it is open. */
    masked: z.optional(z.boolean()),
    /** Its text was left out, as it is too large to show whole. */
    tooLarge: z.optional(z.boolean()),
    /** How the text that was left out begins. */
    start: text,
    /** Its session's task, and what the agent said last in this turn. `said` is absent where that could not be read. */
    task: text,
    said: text,
    /** When the person denied the same thing, if that was a short while before. */
    deniedAt: z.optional(time),
  }),
);
export type DialogContent = z.infer<typeof contentSchema>;

/** The person's answer, checked against its dialog. */
const answerSchema = z.lazy(() =>
  z.looseObject({
    decision: storedEnum(['allow', 'deny']),
    note: z.string(),
    always: z.optional(z.boolean()),
    /** The denial ends the turn too. */
    stop: z.optional(z.boolean()),
    mode: text,
    /** For each question of a form: the chosen labels, or one free text. Empty for a field that is left out. */
    picks: z.optional(z.array(z.array(z.string()))),
  }),
);
export type DialogAnswer = z.infer<typeof answerSchema>;

const outcomeSchema = z.lazy(() =>
  z.looseObject({
    /** `pane` also stands for a dialog that ended with its turn or its session. */
    by: storedEnum(['inbox', 'pane', 'rule']),
    at: time,
    /** The answer from the inbox and the host that gave it. With `by: pane`, it came too late. */
    answer: z.optional(answerSchema),
    from: text,
    /** The words of each rule that it took. */
    rules: z.optional(z.array(z.string())),
  }),
);
export type DialogOutcome = z.infer<typeof outcomeSchema>;

/** What a client's dialog asks. It is for showing only: no answer is ever taken from this record. */
export const dialogSchema = z.lazy(() =>
  z.looseObject({
    /** A digest of the five fields below, so that a changed copy is noticed. */
    id: z.string().check(z.regex(new RegExp(`^${DIALOG_ID}$`), 'must be "d-" and 24 hex digits')),
    host: filled,
    sessionId: filled,
    since: time,
    /** Tells this dialog from a later one that looks the same. */
    nonce: z.string(),
    content: contentSchema,
    /** Release 1.1 has the project here, where the id does not cover it. */
    project: text,
    outcome: z.optional(outcomeSchema),
    ...stampFields,
  }),
);
export type DialogRecord = z.infer<typeof dialogSchema>;

/** Whether the person has said that they are away from the panes. */
export const presenceSchema = z.lazy(() => z.looseObject({ away: z.boolean(), ...stampFields }));
export type Presence = z.infer<typeof presenceSchema>;
