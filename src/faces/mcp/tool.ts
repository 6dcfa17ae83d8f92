import type { ToolAnnotations } from '@modelcontextprotocol/server';
import * as z from 'zod/mini';
import type { Context } from '../../app/context/context';
import type { ServedAgent } from '../../app/needs/served-agent';

export interface Call {
  context: Context;
  agent: ServedAgent;
  /** Fires when the client gives up on the call. */
  signal: AbortSignal;
}

export interface Tool {
  name: string;
  title: string;
  description: string;
  input: z.ZodMiniType;
  output: z.ZodMiniType;
  annotations: ToolAnnotations;
  /** For a tool that both reads and edits: whether these arguments only read. */
  onlyReads?(args: unknown): boolean;
  run(args: unknown, call: Call): object | Promise<object>;
}

export function writes({ destructive, idempotent }: { destructive: boolean; idempotent: boolean }): ToolAnnotations {
  return { readOnlyHint: false, destructiveHint: destructive, idempotentHint: idempotent, openWorldHint: false };
}

export const READS: ToolAnnotations = { ...writes({ destructive: false, idempotent: true }), readOnlyHint: true };

/** Adds a description for the model to a copy of `shape`, which may be shared. */
export function described<Shape extends z.ZodMiniType>(shape: Shape, description: string): Shape {
  return shape.check(z.describe(description));
}

export function optionalText(description: string): z.ZodMiniOptional<z.ZodMiniString<string>> {
  return described(z.optional(z.string()), description);
}
