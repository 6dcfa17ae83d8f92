export const HEARTBEAT_MS = 3000;

export interface Info {
  version: string;
  format: number;
  host: string;
  /** `write` is among them only for the person's token. */
  capabilities: string[];
  turnCheck: string;
}
