const KIB = 1024;
const MIB = 1024 * KIB;

export const LIMITS = {
  inputBytes: 4 * MIB,
  evidenceFileBytes: 32 * MIB,
  noteBytes: 16 * KIB,
  boardLineBytes: 256 * KIB,
  files: 200,
  options: 12,
  nesting: 32,
  titleCharacters: 80,
  subStates: 6,
  subStateName: 40,
  subStateDescription: 300,
} as const;
