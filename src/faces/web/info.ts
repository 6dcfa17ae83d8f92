export const HEARTBEAT_MS = 3000;

export interface Info {
  version: string;
  format: number;
  host: string;
  /** `write` is among them only for the person's token. */
  capabilities: string[];
  turnCheck: string;
  /** Where each operation that writes is served, under `/v1`. */
  paths: Record<string, string>;
}

/** The body of a 202: a `before:` hook has yet to answer, and `GET /v1/writes/ID` gives the outcome. */
export interface Deciding {
  deciding: string;
}
