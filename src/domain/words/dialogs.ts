import type { Question } from '../../../schemas/dialog';
import { isToolRule, USUAL_DAYS } from '../allow/rule';
import { describeAnswer } from '../dialogs/answer';
import { isPlanMissing, masksIn, PLAN_MISSING, subjectOf } from '../dialogs/content';
import { rulesOf } from '../dialogs/fields';
import type { Member } from '../dialogs/same';
import type { DialogView } from '../dialogs/view';
import { orNothing } from '../errors';
import { projectOf } from '../projects';
import type { DialogRow } from '../sessions/transitions';
import { cut, hiddenHostOf, rowOf, URL_IN_TEXT } from '../text/visible';
import { sentence } from '../text/words';
import { millis } from '../time';
import { rulesNamed } from './history';
import { ageOf, compact } from './needs';

export const TOO_LARGE = 'It is too large to be shown whole, so it can be allowed only in its pane.';

const MOST_NAMED = 3;

function listed(names: string[]): string {
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : '';
  return names.slice(0, MOST_NAMED).join(', ') + more;
}

/** What led up to a dialog, each part under its label. */
export function contextOf({ task, said, deniedAt, since }: DialogView): { label: string; text: string }[] {
  return compact(
    task && { label: 'Its task', text: task },
    said && { label: 'It said just before', text: said },
    task !== undefined &&
      said === undefined && { label: 'Not known', text: 'What it said before this could not be read.' },
    deniedAt && {
      label: 'It asks again',
      text: `You denied the same thing ${ageOf(deniedAt, millis(since))} earlier.`,
    },
  );
}

/** What the person should know before they read a dialog's text. */
export function cautionsOf(dialog: DialogView): string[] {
  const { command = '', details = [], files = [], tooLarge, message = '', url } = dialog;
  const texts = [command, message, ...details.map(({ value }) => value)];
  const urls = texts.flatMap((text) => text.split(URL_IN_TEXT).filter((_, at) => at % 2 === 1));
  // An address with a variable in it leads wherever that says.
  const hosts = new Set(urls.flatMap((url) => (/[${]/.test(url) ? undefined : hiddenHostOf(url)) ?? []));
  return compact(
    tooLarge && TOO_LARGE,
    isPlanMissing(dialog) && PLAN_MISSING,
    ...files.map(({ path, leadsTo }) => leadsTo && `${path} is a link, and leads to ${leadsTo}.`),
    url &&
      `This address leads to ${orNothing(() => new URL(url).host) ?? 'a masked host'}. Open it yourself: accepting opens nothing.`,
    hosts.size > 0 && `An address in it leads to ${listed([...hosts])}.`,
  );
}

/** Names the true masks, so that nothing which the agent wrote passes for one. Empty where there is none. */
export function maskWords(dialog: DialogView): string {
  if (dialog.revealed) return 'This is its exact text, with no mask.';
  if (!dialog.masked) return '';
  // Release 1.1 had one mask for every value.
  const masks = masksIn(dialog);
  return masks.length > 1
    ? `Secrets in it are shown as ${listed(masks)}.`
    : `A secret in it is shown as ${masks[0] ?? '[masked]'}.`;
}

/** Exactly what a dialog's suggested rules would allow. */
export function suggestionWords({ suggestions = [], project }: DialogView): string[] {
  const allowed = suggestions.map((words) =>
    isToolRule([words]) ? `Allow every call of ${words}` : `Allow every command that starts with: ${words}`,
  );
  return allowed.length > 0 ? [...allowed, `In ${project}, for every agent and host, for ${USUAL_DAYS} days.`] : [];
}

export function mayReveal({ masked, revealed, status }: DialogView): boolean {
  return (masked === true || revealed === true) && (status === 'open' || status === 'sent');
}

export function questionWords({ header, question, multiSelect }: Question): string {
  return `${header && `[${header}] `}${question}${multiSelect ? ' (one or more)' : ''}`;
}

/** All else that an MCP server says of a field: its description, and then its name and rules. */
export function fieldWords({ question, options, field }: Question): string[] {
  if (!field) return [];
  const rules = rulesOf(field).map(({ words }) => words);
  const isPlainText = field.type === 'string' && options.length === 0 && !field.format;
  const facts = compact(
    field.required ? 'Required' : 'Optional',
    compact(isPlainText && 'text', ...rules).join(', '),
    field.default && `default: ${field.default.join(', ')}`,
    field.name !== question && `field: ${field.name}`,
  );
  return compact(field.description, facts.join(' · '));
}

const MOST_IN_NAME = 48;

/** What a message calls a dialog: by its command or its question. Its session knows the project best. */
export function dialogName(dialog: DialogView, project = projectOf(dialog), hasHost = true): string {
  const asked = rowOf(subjectOf(dialog)) || dialog.tool;
  return `“${cut(asked, MOST_IN_NAME)}” in ${project}${hasHost ? ` on ${dialog.host}` : ''}`;
}

/** Who asks, for each dialog of a group. */
export function memberWords({ session: { agent, host, loc, cwd, branch, task } }: Member): string {
  return compact(`${agent} on ${host}${loc ? ` (${loc})` : ''}`, branch, cut(rowOf(task), MOST_IN_NAME) || cwd).join(
    ' · ',
  );
}

export function notAnswerableWords(why: string): string {
  return sentence(`It cannot be answered from here: ${why}`);
}

/** For an answer that is on its way to the dialog's host. */
export function sentWords({ host }: DialogView): string {
  return `It counts once it reaches ${host}, unless the pane is first.`;
}

/** What has become of it, or why it cannot be answered. Empty while it can be. */
export function dialogStateWords({ outcome, why, status, type, overtaken }: DialogView): string {
  if (overtaken && why) return sentence(why);
  const answer = outcome?.answer && describeAnswer({ type }, outcome.answer);
  if (outcome?.by === 'rule') return `It was allowed by rule${rulesNamed(outcome.rules)}.`;
  if (answer && outcome.by === 'inbox') return sentence(`It was ${answer}`);
  if (answer && outcome.by === 'pane') return `Its pane was first, so your answer (${answer}) had no effect.`;
  if (!why) return '';
  return status === 'open' ? notAnswerableWords(why) : sentence(why);
}

/** Enough of the id's end to tell it from the others in a store. */
export function shortDialogId(id: string): string {
  return id.slice(-6);
}

/** The commands that read and answer a dialog, or why it must be answered in its pane. */
export function howToAnswer({ id, type, answerable, why, group }: DialogRow): string {
  if (id === null || !answerable) return `in pane: ${why}`;
  const short = shortDialogId(id);
  return `needs show ${short}, then needs answer ${short} ${type === 'form' ? '--pick TEXT' : 'allow|deny'}${group ? ' --same' : ''}`;
}

export function awayWords(isAway: boolean): string {
  return isAway
    ? "You are away: a background subagent's dialog waits in the inbox, and is hidden from its pane meanwhile."
    : 'You are not away: every dialog shows in its pane.';
}
