import type { Identity } from './needs/ids';

/** Where a server that runs outside its agent's sandbox may read. All are real paths. */
export interface Confinement {
  /** Undefined where the server was started in no project, and reads nothing. */
  project: string | undefined;
  /** Our own folders with keys and tokens, should they lie in the project. */
  except: readonly string[];
}

/** Who is running the command, and where. */
export interface Caller {
  role: 'person' | 'agent';
  /** Empty for the person, and for an agent that does not tell its session. */
  sessionId: string;
  host: string;
  cwd: string;
  /** Left out where the caller is in no tmux pane. */
  pane?: { paneId: string; socket: string | undefined };
  /** The environment variables for which the caller is taken for an agent; empty where its ancestors show that. */
  variables?: readonly string[];
  /** What a long-running server has filed. A hook may have stamped a session on these that the server cannot know. */
  filed?: readonly (Identity & { digest: string })[];
  /** Set for the caller of an MCP tool. */
  confinement?: Confinement;
}
