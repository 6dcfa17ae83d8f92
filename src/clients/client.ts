import type { DialogAnswer, DialogContent } from '../../schemas/dialog';
import type { Session } from '../../schemas/session';
import type { Dialog, SessionEvent, Settings } from '../domain/sessions/transitions';
import type { Usage } from '../domain/sessions/usage';
import type { Environment } from '../system/programs/run';
import type { ClientSetup } from './common/setup-parts';

/** The JSON object that a client sends to a hook. The hook's `--event` is added as `hook_event_name`. */
export type Payload = Record<string, unknown>;

/** A client's hook event in our terms. */
export interface HookEvent {
  sessionId: string;
  cwd: string;
  change: SessionEvent;
  /** The hook's output for this event reaches the session's model. */
  carriesMessages: boolean;
  /** The model reads that output as the user's message, so it gets only a notice of ours or the person's proven words. */
  speaksAsUser?: boolean;
  /** The tool call that starts or ends, as the client gives it. */
  step?: { tool: unknown; input: unknown; hasEnded: boolean } | undefined;
  /** What has happened before this event and fired no hook. */
  unreported?: SessionEvent[] | undefined;
  /** What our MCP tool `needs_add` answered, where the event reports a successful call of it. */
  addResult?: string | undefined;
}

/** A dialog that a client's event opens. */
export interface ClientDialog {
  content: DialogContent;
  /** Gives the client the answer, or returns what the hook must print for that. It throws where that failed. */
  respond?(answer: DialogAnswer): string | Promise<string>;
  /** `respond` cannot pass on the note of an allow, so the session's next hook must. */
  dropsNoteOfAllow?: boolean;
  /** `respond` cannot pass on the note of a denial, which ends the turn, so the note goes as a reply. */
  dropsNoteOfDenial?: boolean;
  /** `respond` itself ends the turn, for an answer with `stop`. */
  endsTurn?: boolean | undefined;
  /** Called once the dialog is recorded, where the hook then waits. */
  onWaiting?(): void;
  /** Why there is no `respond`. */
  whyNot?: string;
  /** The pane does not show the dialog while a hook waits. */
  isHiddenWhileHookWaits?: boolean;
  /** In place of `respond`, where the answer goes through the client's server. A job calls it; it throws why it cannot. */
  link?(): Promise<LinkedDialog>;
}

/** A dialog as the client's server has it, with a connection to that server. */
export interface LinkedDialog extends ClientDialog {
  /** Resolves once the dialog has been answered or has ended, whoever did that. */
  ended: Promise<void>;
  /** Resolves if the connection is lost. The dialog may still be open then. */
  lost: Promise<void>;
  close(): void;
}

/** What `respond` throws where the pane was first. */
export class DialogEnded extends Error {}

export type SessionLocation = Pick<Session, 'process' | 'pane' | 'statusFile'>;

/** What a client itself says that one of its sessions is doing. */
export interface LiveStatus {
  sessionId: string;
  status: 'busy' | 'waiting' | 'idle' | undefined;
  waitingFor: string;
  /** When it last changed, as far as can be told. */
  at: number;
  /** An error ended its last turn. */
  hasFailed?: boolean;
  /** That error's text, and when a limit that it met will reset. */
  error?: string | undefined;
  resetsAt?: number | undefined;
  /** It may wait on a dialog that fires no hook. This event stands in for the hook's. */
  unannounced?: Payload;
}

/** What a server that runs many sessions says of one. */
export type ServerStatus = LiveStatus | 'gone';

/** How a client's turn is ended from outside. Its plugin may do that too. */
export interface Stopping {
  /** What this event's hook prints to end the turn; nothing where it cannot. */
  output?(payload: Payload): string | undefined;
  /** Ends the turn at once. It throws where that failed. */
  interrupt?(sessionId: string, env: Environment): Promise<void>;
  whyNot?(session: Session): string | undefined;
}

/** Has the id of a session that we start again, for a client's plugin to report it before its next prompt. */
export const RESUMED_VARIABLE = 'NEEDS_RESUMED';

/** How a session is started again. Of the flags that it was started with, all but `dropped` are given again. */
export interface Resuming {
  /** What goes before those flags. It must grant no more than the session had. */
  args(sessionId: string, settings: Settings): string[];
  /** The flags that pick a session, give a prompt or widen its permissions. */
  dropped: RegExp;
  /** As `FLAG=VALUE`, the values with which one of those only narrows them. */
  narrows?: RegExp;
  /** The variables by which the client can be restricted. */
  variables?: RegExp;
  /** The flags that take no value, and those that take several. */
  switches?: RegExp;
  lists?: RegExp;
}

/** How to tell that a command is an agent's. */
export interface AgentSigns {
  /** The name of its program. For a client, also the word after `needs setup` and `needs hook`. */
  name: string;
  /** The variable that has the session's id in the client's shell. Without one, the process tree tells. */
  sessionVariable?: string;
  /** Where a subagent's shell has an id of its own in that variable: the session that it works for. */
  owningSession?(id: string, env: Environment): string;
  /** Other variables that show a shell to be the client's. */
  shellVariables?: string[];
  /** One that its editor extension sets in the person's terminals too, so it counts only where there is no terminal. */
  editorVariable?: string;
  /** The variable that has the pid of its own process. */
  pidVariable?: string;
}

/** All that `needs` knows of one coding client. What a client cannot do is left out. */
export interface Client extends AgentSigns {
  title: string;
  /** The variable that moves its settings folder. Scheduled upkeep must get it too. */
  homeVariable?: string;
  /** The file with our hooks' commands, as JSON strings. `status` reads it, to tell whether they can still run. */
  hooksFile?(env: Environment, cwd: string): string;

  readEvent(payload: Payload, env: Environment): HookEvent;
  /** What the hook prints to pass messages to the model; empty for nothing. */
  formatMessages(payload: Payload, messages: string[]): string;
  /** All that the dialog of this event asks. Load its code in a statement labelled `SETUP:`, which other bundles drop. */
  readDialog?(payload: Payload, env: Environment): ClientDialog | undefined;
  /** What the agent said last in the turn of this dialog's event; nothing where that cannot be read. */
  saidBefore?(payload: Payload, env: Environment): string | undefined;
  /** The client announces this dialog even where it never shows it, so its next tool call ends the dialog. */
  mayNeverShow?(dialog: Dialog): boolean;

  /** Finds the process and the pane from inside one of its hooks. `pid` is given where the caller named one. */
  locate(env: Environment, knownPane: Session['pane'], pid: number | undefined, sessionId: string): SessionLocation;
  /** Its shell commands may carry another session's pane, so the pane that a need records proves nothing. */
  hasUnreliablePane?: boolean;
  /** Its process can go on with another session, and report no end of the one that it leaves. */
  switchesSessionSilently?: boolean;
  liveStatus?: {
    /** Quick enough for any command. */
    read(session: Session, env: Environment): LiveStatus | undefined;
    /** The slow way, for upkeep and for screens that stay open. */
    ask?(session: Session, env: Environment): LiveStatus | undefined;
  };

  /** For a session whose process does not show its health. It blocks for a limited time, and gives nothing on failure. */
  askServer?(session: Session, env: Environment): ServerStatus | undefined;

  /** Starts a turn in an idle session with the person's proven words, as their own message. It throws where that failed. */
  speak?(sessionId: string, text: string, env: Environment): void | Promise<void>;
  /** Starts a turn in an idle session from outside, with a notice of ours. It throws where that failed. */
  wake?(sessionId: string, text: string, env: Environment): void;
  stopping?: Stopping;
  resuming?: Resuming;
  /** After a rate limit whose reset it knows, it goes on by itself. */
  waitsOutLimits?: boolean;
  /** A hook that waits in the background after a turn, and wakes the session by how it exits. */
  wakeHook?: {
    name: string;
    /** How long to pause before looking for messages; nothing where this event leaves nobody to wake. */
    delayFor(payload: Payload, env: Environment): number | undefined;
    /** The exit status that starts a turn with the hook's stderr as its text. */
    exitCode: number;
  };
  /** A hook that draws the client's status line, and is told what the session has used. */
  statusLineHook?: {
    name: string;
    /** What the client shows only while it has no status line. */
    hints?: string[];
    readUsage(payload: Payload): Usage;
  };

  /**
   * What `needs setup` installs and `needs doctor` checks. Load its code in a statement labelled `SETUP:`, which the
   * build drops from every bundle but cli.js.
   */
  setup(env: Environment, cwd: string): ClientSetup;
}
