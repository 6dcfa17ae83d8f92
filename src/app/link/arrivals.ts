import { messageOf } from '../../domain/errors';
import { liveNeedsAmong } from '../../store/index/need-index';
import { DIALOGS } from '../../store/kinds/dialogs';
import { NEEDS, RULINGS } from '../../store/kinds/needs';
import { REPLIES } from '../../store/kinds/replies';
import { SESSIONS } from '../../store/kinds/sessions';
import { SUBSTATES } from '../../store/kinds/substates';
import { SIGNED } from '../../store/kinds/trust';
import { logError } from '../../system/state/logs';
import type { Context } from '../context/context';
import { promptNotices } from '../context/jobs';
import { passOn } from '../sync/pass-on';

/** Long enough for a merge and the file events of its writes to count as one arrival. */
const GATHER_MS = 15;
/** A busy session writes its record many times a second, and each prompt for notices starts a process. */
const GATHER_WAITS_MS = 2000;

function isIn(kinds: readonly { folder: string }[], file: string): boolean {
  return kinds.some(({ folder }) => (folder === '' ? !file.includes('/') : file.startsWith(`${folder}/`)));
}

export function isForAgents(file: string): boolean {
  return isIn([NEEDS, RULINGS, REPLIES, SIGNED, SUBSTATES], file);
}

/** Passes what has arrived in the store on to the agents and the person here, as `sync` does when it ends. */
export class Arrivals {
  private readonly files = new Set<string>();
  private forAgents: NodeJS.Timeout | undefined;
  private forWaits: NodeJS.Timeout | undefined;

  constructor(private readonly context: () => Context) {}

  add(file: string): void {
    if (isForAgents(file)) {
      this.files.add(file);
      this.forAgents ??= setTimeout(() => this.tellAgents(), GATHER_MS);
    } else if (isIn([SESSIONS, DIALOGS], file)) {
      this.forWaits ??= setTimeout(() => this.tellOfWaits(), GATHER_WAITS_MS);
    }
  }

  /** Passes on at once whatever is still being gathered. */
  flush(): void {
    if (this.forAgents) this.tellAgents();
    if (this.forWaits) this.tellOfWaits();
  }

  private tellAgents(): void {
    clearTimeout(this.forAgents);
    this.forAgents = undefined;
    const ofNeeds = [...this.files].filter((file) => isIn([NEEDS, RULINGS], file));
    this.files.clear();
    this.attempt((context) => passOn(context, liveNeedsAmong(context.store, ofNeeds, context.now())));
  }

  private tellOfWaits(): void {
    clearTimeout(this.forWaits);
    this.forWaits = undefined;
    this.attempt(promptNotices);
  }

  /** The records are in the store already, and `tick` makes up for a failure here. */
  private attempt(work: (context: Context) => void): void {
    const context = this.context();
    try {
      work(context);
    } catch (error) {
      logError(context.env, 'wake', messageOf(error));
    }
  }
}
