import { amendNeed } from '../../../app/needs/add';
import { aboutNeed, type Define } from '../cli';
import { type AskFlags, submitAsk, withAskFlags } from './add';

export const defineAmend: Define = (command, cli) => {
  aboutNeed(command, "needs amend 3fa2 --why 'The disk is now 97% full.' --decide-by 30m").addHelpText(
    'after',
    '\nWhat you leave out stays. --option, --diff, --attach and --link each replace the whole list.',
  );
  withAskFlags(command).action((id: string, flags: AskFlags) =>
    submitAsk(cli, flags, (context, ask, options) => amendNeed(context, id, ask, options)),
  );
};
