import type { TurnEnd, TurnOutcome } from '../sessions/transitions';
import { oneOf, phrases } from './builtin/phrases';
import { appliedVerdict, isWaiting, type Judgement } from './verdict';

/** The background work that the hook event reports. */
export type Facts = 'working' | 'parked' | 'done';

export function factsOf({ tasks = [], hasCrons }: TurnEnd, isHandoff: boolean): Facts {
  if (isHandoff) return 'done';
  if (tasks.some((task) => !isOnlyAServer(task))) return 'working';
  return hasCrons ? 'parked' : 'done';
}

/** An ask wins. Otherwise, tasks known to be running win over what the text says. */
export function outcomeOf(judgement: Judgement | undefined, facts: Facts): TurnOutcome {
  if (judgement?.isUnread) return 'unread';
  const verdict = judgement ? appliedVerdict(judgement) : 'done';
  if (isWaiting(verdict)) return 'waiting';
  if (facts === 'working' || verdict === 'working') return 'working';
  return facts === 'parked' || verdict === 'parked' ? 'parked' : 'done';
}

const MAX_CHARS = 2000;
const STAYS_UP = '(?:dev|develop|start|serve|server|preview|watch|storybook|runserver)';
const RUNNER_OPTIONS = '(?:(?:run|task|-\\S+|(?:--filter|--prefix|--cwd|--dir|-[cfw]|workspace) \\S+) ){0,4}';

/** Settings and launchers in front of the program that matters. */
const PREFIX = new RegExp(
  `^(?:${oneOf(`
    \\w+=(?:"[^"]*"|'[^']*'|[^\\s"']*)|nohup|exec|env|sudo|time|setsid|cross-env|npx|bunx|uvx|-y|--yes
    (?:uv|poetry|pipenv|pdm) run|(?:bundle|pnpm|npm|yarn) (?:exec|dlx)|(?:ba|z)?sh -l?c|python[\\d.]* (?:-u )?-m
  `)} |["'(])*(?:\\S*/)?`,
);
/** Steps that only set up the command or handle its output. */
const GLUE =
  /^(?:cd|pushd|export|source|\.|set|unset|sleep|echo|tee|cat|head|grep|mkdir|rm|kill|pkill|lsof|xargs|fuser|true|disown|wait|nvm|tail(?! -\w*f)|\w+=\S*)(?: |$)/;
const PREPARES = /^(?:npm|pnpm|yarn|bun) (?:run )?(?:install|i|ci|build)(?: |$)/;
const SERVER_COMMAND = new RegExp(
  `^${oneOf(`
    (?:npm|pnpm|yarn|bun|deno|turbo|nx|make|just|task|mise) ${RUNNER_OPTIONS}(?:\\w+:)?${STAYS_UP}(?:[:-](?!test
    build)[\\w-]+)?
    (?:next|nuxt|nuxi|astro|remix|gatsby|ng|expo|wrangler|netlify|vercel|webpack|hugo|jekyll|mkdocs
    docusaurus) ${STAYS_UP}
    (?:rails|fastapi|nest|react-scripts|react-native|storybook|ollama|vllm|trunk|zola|mdbook|cargo|dotnet) ${STAYS_UP}
    vite(?! build| optimize)|http\\.server|http-server|live-server|serve|json-server|browser-sync|webpack-dev-server
    uvicorn|gunicorn|hypercorn|daphne|puma|nodemon|watchexec|air|redis-server|mongod|postgres|mysqld|nginx|ngrok
    tensorboard
    (?:flask|streamlit|caddy) (?:\\S+ ){0,2}run|jupyter[ -](?:lab|notebook)|php -s|php artisan serve|rails s
    mix phx\\.server
    (?:\\S+ )?manage\\.py runserver|(?:node|bun|tsx|python[\\d.]*) (?:\\S*/)?server\\.\\w+|cloudflared tunnel
    tail -\\w*f
    kubectl (?:\\S+ ){0,2}port-forward|docker[ -]compose (?:\\S+ ){0,4}up(?!.*(?:--abort-on|--exit-code))
    \\S+ (?:spring-boot:run|bootrun)|(?!gh |kubectl )\\S+ (?:\\S+ ){0,8}--watch(?:all)?|tsc (?:\\S+ ){0,4}-w|tsx watch
  `)}(?:[ "')]|$)`,
);
/** Commands that finish, whatever the task's description says. */
const endingCommand = phrases(`
  tests?|pytest|jest|vitest|playwright|build|deploy|install|migrate|bench|lint|gh|curl|until|while|rollout|timeout
`);
const describesServer = phrases(`
  (?:dev|development|local|web|http|api|preview|static|mock|file|docs) server|(?:file|css|type) watcher|watch mode
  ^(?:re)?(?:start|launch|run|boot|spin|bring)\\w* ... (?:server|watcher|daemon|tunnel|storybook|backend|frontend)
  ^serv(?:e|ing)|port[- ]forward\\w*|^(?:server|watcher)$
`);
const describesJob = phrases(`
  tests|test (?:suite|run)
  ^(?:re)?(?:test|build|deploy|install|wait|poll|check|monitor|review|fix|investigate|implement)\\w*
  ci|benchmarks?|migrations?|build|deploy(?:ment)?|until|against|e2e
`);

/** Whether a background task is only a server or a watcher left running, which gives the agent nothing to wait for. */
export function isOnlyAServer({ command = '', description = '' }: { command?: string; description?: string }): boolean {
  const line = command.slice(0, MAX_CHARS).toLowerCase();
  const steps = line
    .replace(/[\d&]?>>?(?:&\d| ?[^\s;&|]+)/g, '')
    .split(/[;&|\n]/)
    .map((step) => step.trim().replace(/\s+/g, ' ').replace(PREFIX, ''))
    .filter((step) => /\w/.test(step) && !GLUE.test(step));
  const others = steps.filter((step) => !SERVER_COMMAND.test(step));
  const onlyServes = others.every((step) => PREPARES.test(step)) && SERVER_COMMAND.test(steps.at(-1) ?? '');
  // A log followed through a filter is a wait for some line.
  if (onlyServes) return !/\btail -\w{0,4}f.{0,300}\| *grep/.test(line);
  if (others.some(endingCommand)) return false;
  const words = description.slice(0, MAX_CHARS).trim().toLowerCase();
  return describesServer(words) && !describesJob(words);
}
