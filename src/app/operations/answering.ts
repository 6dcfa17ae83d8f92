// The operations by which the person answers what waits: a need or a dialog, by hand or by a rule.
import * as z from 'zod/mini';
import { type AnswerInput, answerInputSchema } from '../../domain/dialogs/answer';
import { type Answer, answerFields } from '../../domain/rulings/decide';
import { checkedArguments } from '../../domain/shape/validate';
import { addRules, checkCommands, listRules, type RuleOptions, removeRule, withSuggestions } from '../allow/rules';
import { answerAndFollow, closeLostAnswer, lostAnswers } from '../dialogs/lost-answers';
import { answerSame } from '../dialogs/same';
import { revealDialog, showDialog } from '../dialogs/show';
import { isAway, setAway } from '../dialogs/waiting-hook';
import { holdNeed, ruleOnNeed, ruleRecommended } from '../needs/rule';
import { type SnoozeOptions, snooze, snoozeNeed } from '../status/put-off';
import {
  byId,
  flag,
  ifUntil,
  knownOptions,
  needArguments,
  needRef,
  nothing,
  operation,
  snoozeFields,
  text,
  withOutcome,
} from './operation';

/** A need, with the `digest` of the ask that was read and a note for its ruling. */
export type ShownNeed = { id: string } & Pick<Answer, 'note' | 'digest'>;

const ruleInput = z.strictObject({ id: needRef, ...answerFields() });
const shownFields = { id: needRef, note: text, digest: text };
const SHOWN = Object.keys(shownFields);

export const RULING = {
  /** `answer` is an option's key, or the parts of a ruling. */
  rule: operation({
    input: ruleInput,
    run: (context, { id, ...answer }) => ruleOnNeed(context, id, answer).view,
    route: { at: 'POST /needs/:id/rule' },
    method: (call) => (id: string, answer: string | Answer) =>
      call({ id }, typeof answer === 'string' ? { key: answer } : answer),
    tool: (outputs) => ({
      name: 'needs_rule',
      title: "Rule on another agent's need",
      description:
        "Rules as an agent, never as the person: only on safe edit or choice needs of the kinds that the config's agentsMayRule lists, and never on your own.",
      input: needArguments(ruleInput, {
        key: 'The key of the option.',
        note: 'A word for the asker; without a key, the whole answer.',
        change: 'Replace a different ruling.',
        digest: 'The digest of the ask that you read. The ruling is refused if the ask has changed.',
      }),
      output: outputs.toldShape,
      effect: { destructive: true, idempotent: true },
      answer: withOutcome,
    }),
  }),

  /** Takes each need's recommendation, and leaves out those that want a look of their own. */
  ruleRecommended: operation({
    input: z.strictObject({ needs: z.array(z.strictObject({ ...shownFields, standing: text })) }),
    run(context, { needs }) {
      const shown = needs.map(({ id, ...answer }) => ({ need: id, ...answer }));
      return ruleRecommended(context, shown);
    },
    route: {
      at: 'POST /needs/rule-recommended',
      // A page must say which form of each ask it showed.
      takes: z.strictObject({
        needs: z.array(z.strictObject({ id: z.string(), digest: z.string(), standing: text, note: text })),
      }),
    },
    method: (call) => (needs: readonly (string | ShownNeed)[]) =>
      call({ needs: needs.map((need) => (typeof need === 'string' ? { id: need } : knownOptions(need, SHOWN))) }),
  }),

  hold: operation({
    input: z.strictObject({ ...shownFields, release: flag, ifRulings: z.optional(z.number()) }),
    who: { person: ({ release }) => (release ? 'release a hold' : 'hold a need') },
    run: (context, { id, ...options }) => holdNeed(context, id, options).view,
    route: { at: 'POST /needs/:id/hold' },
  }),

  /** `id` names a need or a waiting session. */
  snooze: operation({
    input: z.strictObject({ id: needRef, ...snoozeFields, ifUntil, digest: text }),
    who: { person: 'snooze' },
    run: (context, { id, ...options }) => snoozeNeed(context, id, options),
    route: { at: 'POST /needs/:id/snooze' },
    // The library has one method for this and for `sessions.snooze`, as the command line has one command.
    method: (_call, run) => (id: string, options: SnoozeOptions) =>
      run((context) => snooze(context, id, knownOptions(options, Object.keys(snoozeFields)) ?? {})),
  }),
};

export const DIALOGS = {
  show: operation({
    input: byId,
    run: (context, { id }) => withSuggestions(context, showDialog(context, id)),
    route: { at: 'GET /dialogs/:id' },
  }),

  /** An open dialog with its exact text in place of the masks. Only for the person, on the dialog's own host. */
  reveal: operation({
    input: byId,
    who: { person: 'reveal what a dialog masks' },
    run: (context, { id }) => revealDialog(context, id),
    route: { at: 'POST /dialogs/:id/reveal' },
  }),

  /** `answer` is `allow` or `deny`, or the parts of an answer. */
  answer: operation({
    input: z.extend(byId, answerInputSchema.def.getter().shape),
    who: { person: 'answer a dialog' },
    run: (context, { id, ...answer }) => answerAndFollow(context, id, answer),
    route: { at: 'POST /dialogs/:id/answer' },
    method: (call) => (id: string, answer: 'allow' | 'deny' | AnswerInput) =>
      call({ id }, checkedArguments(answerInputSchema, typeof answer === 'string' ? { decision: answer } : answer)),
  }),

  /** One answer for a permission and the identical ones in `shown`; without that, those that `status` last showed with it. */
  answerSame: operation({
    input: z.extend(byId, { decision: z.string(), note: text, stop: flag, shown: z.optional(z.array(z.string())) }),
    who: { person: 'answer a dialog' },
    run: (context, { id, shown, ...answer }) => answerSame(context, id, answer, shown),
    route: { at: 'POST /dialogs/:id/answer-same' },
  }),

  /** Whether the person is away from the panes. With an argument, it sets that first. */
  away: operation({
    input: z.strictObject({ away: z.boolean() }),
    who: { person: 'say that they are away' },
    run: (context, { away }) => setAway(context, away),
    route: { at: 'POST /away' },
    method: (call, run) => (isOn?: boolean) => (isOn === undefined ? run(isAway) : call({ away: isOn }).away),
  }),
};

/** The person's standing rules. */
export const RULES = {
  list: operation({ input: nothing, run: listRules, route: { at: 'GET /rules' } }),

  /** Each of `words` is one rule. They are for `project`, or for that of `dialog`, or else for the present one. */
  add: operation({
    input: z.strictObject({ words: z.array(z.string()), project: text, for: text, dialog: text }),
    who: { person: 'add a rule' },
    run: (context, { words, dialog, ...options }) =>
      addRules(context, words, options, dialog === undefined ? undefined : showDialog(context, dialog)),
    route: { at: 'POST /rules' },
    method: (call) => (words: string[], options?: RuleOptions) => call({ words }, options),
  }),

  remove: operation({
    input: byId,
    who: { person: 'remove a rule' },
    run: (context, { id }) => removeRule(context, id),
    route: { at: 'POST /rules/:id/remove' },
  }),

  /** What the rules would say to a command in the present folder. */
  check: operation({
    input: z.strictObject({ command: z.string(), project: text }),
    run: (context, { command, project }) => checkCommands(context, [command], project)[0],
    method: (call) => (command: string, options?: { project?: string }) => call({ command }, options),
  }),
};

/** The answers from this host's screens that had no effect, as the pane was first. */
export const LOST_ANSWERS = {
  list: operation({ input: nothing, run: lostAnswers, route: { at: 'GET /lost-answers' } }),

  close: operation({
    input: byId,
    who: { person: 'close a lost answer' },
    run: (context, { id }) => closeLostAnswer(context, id),
    route: { at: 'POST /lost-answers/:id/close' },
  }),
};
