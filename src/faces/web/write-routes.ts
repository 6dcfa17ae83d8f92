import * as z from 'zod/mini';
import { filePartSchema } from '../../../schemas/evidence';
import type { Context } from '../../app/context/context';
import { answerDialog } from '../../app/dialogs/answer';
import { setAway } from '../../app/dialogs/away';
import { revealDialog } from '../../app/dialogs/show';
import { commentOnNeed } from '../../app/needs/comment';
import { holdNeed, ruleOnNeed } from '../../app/needs/rule';
import { ruleRecommended } from '../../app/needs/rule-many';
import { clearReply, replyToSession, sendAnyway } from '../../app/replies/reply';
import { dismissSession, undismissSession } from '../../app/status/dismiss';
import { snoozeNeed } from '../../app/status/put-off';
import { snoozeSession } from '../../app/status/snooze';
import { answerInputSchema } from '../../domain/dialogs/answer';
import { checkedArguments } from '../../domain/shape/validate';
import { answerBoardRequest, answerSetRequest } from '../requests';
import { answerChange, answerSetAside, answerUndo } from './board';
import { answerSeen } from './history';

const text = z.optional(z.string());
const holdSchema = z.strictObject({ note: text, digest: text });
const ruleSchema = z.extend(holdSchema, {
  key: text,
  done: z.optional(z.boolean()),
  change: z.optional(z.boolean()),
  only: z.optional(z.array(z.union([z.string(), filePartSchema]))),
});
const manySchema = z.strictObject({
  needs: z.array(z.strictObject({ id: z.string(), digest: z.string(), note: text })),
});
const holdOrReleaseSchema = z.extend(holdSchema, { release: z.optional(z.boolean()) });
const snoozeSchema = z.strictObject({ until: text, tz: text, clear: z.optional(z.boolean()) });
const snoozeNeedSchema = z.extend(snoozeSchema, { digest: text });
const snoozeSessionSchema = z.extend(snoozeSchema, { host: text, since: text });
const replySchema = z.strictObject({ host: text, text: z.string(), question: text });
const sendSchema = z.strictObject({ question: text });
const commentSchema = z.strictObject({ text: z.string() });
const awaySchema = z.strictObject({ away: z.boolean() });
const dismissSchema = z.strictObject({ host: text, since: text, clear: z.optional(z.boolean()) });

function sessionOn(host: string | undefined, id: string): string {
  return host ? `${host}:${id}` : id;
}

/** What each POST under `/v1` does with its body, and with the id in its path. */
export const WRITE_ROUTES: Record<string, (context: Context, body: unknown, id: string) => object> = {
  '/needs/:id/rule': (context, body, id) => ruleOnNeed(context, id, checkedArguments(ruleSchema, body)).view,
  '/needs/rule-recommended': (context, body) =>
    ruleRecommended(
      context,
      checkedArguments(manySchema, body).needs.map(({ id, ...shown }) => ({ need: id, ...shown })),
    ),
  '/needs/:id/hold': (context, body, id) => holdNeed(context, id, checkedArguments(holdOrReleaseSchema, body)).view,
  '/needs/:id/snooze': (context, body, id) => snoozeNeed(context, id, checkedArguments(snoozeNeedSchema, body)),
  '/sessions/:id/snooze': (context, body, id) => {
    const { host, ...options } = checkedArguments(snoozeSessionSchema, body);
    return snoozeSession(context, sessionOn(host, id), options);
  },
  '/needs/:id/comment': (context, body, id) => commentOnNeed(context, id, checkedArguments(commentSchema, body).text),
  '/sessions/:id/dismiss': (context, body, id) => {
    const { host, since, clear } = checkedArguments(dismissSchema, body);
    return (clear ? undismissSession : dismissSession)(context, sessionOn(host, id), since);
  },
  '/sessions/:id/reply': (context, body, id) => {
    const { host, text, question } = checkedArguments(replySchema, body);
    return replyToSession(context, sessionOn(host, id), text, { question });
  },
  '/replies/:id/send': (context, body, id) => sendAnyway(context, id, checkedArguments(sendSchema, body)),
  '/replies/:id/clear': (context, _body, id) => clearReply(context, id),
  '/dialogs/:id/answer': (context, body, id) => answerDialog(context, id, checkedArguments(answerInputSchema, body)),
  // It changes nothing, but only the person's token may POST.
  '/dialogs/:id/reveal': (context, _body, id) => revealDialog(context, id),
  '/away': (context, body) => setAway(context, checkedArguments(awaySchema, body).away),
  '/history/seen': answerSeen,
  '/board': answerBoardRequest,
  '/board/change': answerChange,
  '/board/undo': answerUndo,
  '/board/set-aside': answerSetAside,
  '/substates': answerSetRequest,
};
