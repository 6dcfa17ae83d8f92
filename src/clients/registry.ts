// One line for each client.
export { claude } from './claude/claude';
export { codex } from './codex/codex';
export { copilot } from './copilot/copilot';
export { gemini } from './gemini/gemini';
export { opencode } from './opencode/opencode';
