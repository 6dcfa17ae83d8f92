import { destructiveStatements, type Finding, findings, frameworkDrops, type Passage } from './sql';

// Whether an `rm` takes more than what a build or an install puts back.

const CACHE =
  /(?:^|\/)(?:node_modules|__pycache__|\.(?:cache|\w+[_-]cache|eslintcache|next|nuxt|turbo|vite|svelte-kit|angular|gradle|tox|venv|nyc_output|dart_tool)|[\w*]+\.egg-info|DerivedData|(?:tmp|var|bootstrap)\/cache|\.npm\/_cacache)(?:\/|$)/;
const BUILD_OUTPUT =
  /^(?:\.\/)?(?:(?:[\w*-]+\/)*(?:dist|build|coverage)|out|obj|target|_build|_site|htmlcov|venv|tmp)(?:\/|$)/;
const LOCK_FILE = /^(?:package-lock\.json|yarn\.lock|pnpm-lock\.yaml)$/;
const SCRATCH = /^\/(?:tmp\/.|var\/tmp\/.|var\/lib\/apt\/lists)/;
const DISPOSABLE = [CACHE, BUILD_OUTPUT, LOCK_FILE, SCRATCH];
const DATABASE_FILE = /\.(?:db|sqlite3?|rdb|dump)\b/;
const RECURSIVE = / (?:-[a-zA-Z]{0,4}[rR][a-zA-Z]{0,4}|--recursive|-Recurse)\b/;
/** Where a sentence goes on after the command. */
const ENGLISH =
  /^(?:and|then|to|so|or|but|if|in|on|at|as|for|from|with|before|after|first|again|here|now|too|twice|already|locally|manually|afterwards|ran|made|once|which|because|when|is|was|will|would|did|does|should|(?:fix|clear|help|solve|work|free)(?:e?s|e?d)?|[-–—]+)$/;

/** The paths among a command's words. After the sentence resumes, only one that is listed on ("and /data") counts. */
function targetsIn(words: string[], isProse: boolean): string[] {
  const targets: string[] = [];
  let listing = true;
  let resumed = false;
  for (const written of words) {
    const word = written.replace(/["']/g, '').replace(/[)\],]+$/, '');
    if (/^\d?>/.test(word)) break;
    if (word === '' || /^-(?:-|-?\w.*)$/.test(word)) continue;
    if (isProse && ENGLISH.test(word)) {
      resumed = true;
      listing &&= word === 'and' || word === 'or' || word === 'then';
    } else if (!resumed || (listing && /[/~]/.test(word))) targets.push(word);
    else listing = false;
    // In code, the string that contains the command ends here.
    if (!isProse && /["'][)\],]+$/.test(written)) break;
    resumed ||= isProse && written.endsWith(',');
  }
  return targets;
}

function removesData(program: string, args: string, isProse: boolean): boolean {
  if (!REMOVERS.includes(program)) return false;
  const isRecursive = RECURSIVE.test(args) || (program === 'rimraf' && /^ ["']?[/~]/.test(args));
  if (!isRecursive && !DATABASE_FILE.test(args)) return false;
  const targets = targetsIn(args.split(' '), isProse);
  const mayLeadOut = (path: string): boolean => /\.\.|[{,]|\$\(/.test(path.replace(/\$\{\w+\}/g, '$V'));
  const kept = targets.filter((path) => mayLeadOut(path) || !DISPOSABLE.some((kind) => kind.test(path)));
  return isRecursive ? targets.length === 0 || kept.length > 0 : kept.some((path) => DATABASE_FILE.test(path));
}

/**
 * What it is called, its programs parted by spaces, and the arguments that make them destroy. Those may stand anywhere,
 * so global flags hide nothing.
 */
type Command = [name: string, programs: string, ...args: RegExp[]];

/** How far past its program a command is read. The bound keeps the work linear. */
const REACH = 300;

const word = (choices: string): RegExp => new RegExp(`\\s(?:${choices})(?![\\w/-]|\\.\\w)`);
/** The verb of a program whose name is also a noun: only flags and their values may come before it. */
const verb = (choices: string, end = '(?![\\w/-])'): RegExp =>
  new RegExp(`^(?: -\\S+(?: [^\\s-]\\S*)?){0,8} (?:${choices})${end}`);
const FORCE = word('-[a-zA-Z]{0,4}f[a-zA-Z]{0,4}|--force');
const EMPTIES = 'a command that empties a database';
const DELETES_IN_CLOUD = 'a cloud command that deletes';
const OVERWRITES = 'a command that overwrites a disk';
const TERRAFORM = 'terraform terragrunt tofu';
const DOCKER = 'docker podman docker-compose';
const CLOUD = 'gcloud az doctl hcloud linode-cli scw oci openstack eksctl wrangler flyctl neonctl pscale turso';

const COMMANDS: Command[] = [
  ['git push --force', 'git', verb('push'), /\s(?:-[uqv]?f[uqv]?\b|--force|--mirror|\+[a-zA-Z])/],
  ['git push --delete', 'git', verb('push'), /\s(?:--delete\b|--prune\b|-d\b|:\w)/],
  ['git reset --hard', 'git', verb('reset'), word('--hard')],
  ['git clean -f', 'git', verb('clean'), FORCE],
  ['git filter-branch', 'git', verb('filter-branch|filter-repo')],
  [
    'a git command that discards work',
    'git',
    verb('branch -D|stash (?:clear|drop)|reflog expire|(?:checkout --|restore) \\.(?!\\S)'),
  ],
  ['gh delete', 'gh glab', verb('(?:repo|release|secret) delete')],
  ['terraform destroy', TERRAFORM, verb('(?:run-all |run --all )?destroy|state rm|workspace delete')],
  ['terraform destroy', TERRAFORM, word('apply'), word('--?destroy')],
  ['a command that destroys a stack', 'pulumi cdk cdktf vagrant', verb('destroy|down|stack rm')],
  ['a command that destroys a stack', 'serverless sls sst sam vercel', verb('remove|delete|rm')],
  ['kubectl delete', 'kubectl oc', verb('delete(?! (?:-n \\S+ )?(?:pods?|po|jobs?)[ /](?!.*--all))')],
  ['helm uninstall', 'helm', verb('uninstall|delete|del')],
  ['aws s3 rm', 'aws', word('s3 r[mb]')],
  ['an aws command that deletes', 'aws', word('(?:batch-)?(?:delete|terminate|purge)-[a-z-]+|schedule-key-deletion')],
  ['a sync that deletes', 'aws rsync gcloud', /\s--delete\b/],
  [
    DELETES_IN_CLOUD,
    CLOUD,
    /^(?: (?!(?:can|to|we|is|the|not|and) )\S+){1,10}? (?:delete(?:-batch)?|destroy|terminate|purge|rm)(?![\w-])/,
  ],
  [DELETES_IN_CLOUD, 'gsutil bq rclone s3cmd azcopy', verb('r[mb]|del|delete|purge|remove')],
  [
    DELETES_IN_CLOUD,
    'heroku fly firebase',
    word('pg:reset|\\w+:(?:destroy|delete|remove)|(?:apps|volumes?) (?:destroy|delete)'),
  ],
  ['docker volume rm', DOCKER, word('volume (?:rm|remove|prune)')],
  ['docker volume rm', DOCKER, word('down|prune'), word('-v|--volumes')],
  [EMPTIES, 'redis-cli valkey-cli', /\sflush(?:all|db)\b/i],
  [EMPTIES, 'mysqladmin sqlx diesel dbmate goose migrate', verb('(?:database )?(?:drop|reset)', '\\b')],
  [EMPTIES, 'manage.py django-admin', /\s(?:flush|reset_db|migrate \w+ zero)\b/],
  [EMPTIES, 'prisma', word('migrate reset|--force-reset|--accept-data-loss')],
  [EMPTIES, 'supabase dotnet', word('db reset|database drop')],
  [EMPTIES, 'flyway liquibase alembic', verb('clean|drop-?[aA]ll|downgrade base')],
  [EMPTIES, 'pg_restore mongorestore', word('--clean|--drop')],
  ['a command that deletes a topic', 'kafka-topics kafka-topics.sh', word('--delete')],
  ['a DELETE request', 'curl', word('-X ?DELETE|--request DELETE')],
  [
    'find -delete',
    'find',
    word('-delete'),
    /^ (?:[-./~$]|(?!that )\S+ -)/,
    /^(?!.*(?:\.py[co]|__pycache__|\.DS_Store|\.o)\b[^-]*-delete)/,
  ],
  [OVERWRITES, 'zfs zpool', verb('destroy')],
  [OVERWRITES, 'shred wipefs mkfs lvremove', /^ [-/]/],
  ['npm unpublish', 'npm pnpm yarn', verb('unpublish')],
];

/** Words that destroy whatever stands around them. */
const WORDS: [name: string, pattern: RegExp][] = [
  [
    EMPTIES,
    /\b(?:dropdb|FLUSHALL|FLUSHDB|db:(?:drop|reset|purge|wipe|truncate_all|schema:load|migrate:reset|migrate:undo:all)|migrate:(?:fresh|reset|refresh)|ecto\.(?:drop|reset)|(?:schema|database):drop|flyway(?::c|C)lean)\b|\.flush(?:all|db|All|D[bB])\(|\.drop_?[dD]atabase\(|\bdb\.\w{1,64}\.drop\(\)|\.delete(?:Many|_many)\((?:\{ ?\})?\)/g,
  ],
  [
    'the removal of every row of a model',
    /\b[A-Z]\w{0,64}\.(?:(?:all\.|unscoped\.)?(?:delete|destroy)_all\b(?!\([^)])|objects\.all\(\)\.delete\()/g,
  ],
  [
    'the removal of a folder by its full path',
    /\b(?:rmtree|RemoveAll|rm_rf|remove_dir_all|rmSync)\(["'][/~](?!tmp\/)/g,
  ],
  [OVERWRITES, /\bmkfs\.\w|\bof=\/dev\/(?:sd|nvme|disk|vd|xvd)/g],
];

/** Each of `WORDS` contains one of these. Most text does not, and is spared the time to compile them. */
const WORDS_HINT = /drop|flush|db:|migrate:|ecto|flyway|delete|destroy|remove|rm[t_s]|mkfs|of=/i;

const REMOVERS = ['rm', 'rimraf', 'remove-item'];
const PROGRAMS = new Set([...COMMANDS.flatMap(([, programs]) => programs.split(' ')), ...REMOVERS]);
/** Any word with arguments after it. One pattern of all the programs would be slow to compile. */
const CALL = /(?<![\w.-]|git |docker )[\w.-]+(?=[ \t]|["'], ?\[?["'])/gi;

/** A command's arguments with one space before each, be they in a shell line, a sentence or an array of strings. */
function argumentsAt({ text, language }: Passage, start: number): string {
  const tail = text.slice(start, start + REACH).replace(/\\\r?\n|["'], ?\[?["']/g, ' ');
  const end = tail.search(language === 'prose' ? /[\n;|&`]|(?<=[^\s.])[.?!:](?:\s|$)| \(/ : /[\n;|&`]/);
  const args = (end === -1 ? tail : tail.slice(0, end)).replace(/\s+/g, ' ');
  // The `…` stands for the arguments that were not read, so that `rm` does not seem to remove only caches.
  return end === -1 && start + REACH < text.length ? `${args} …` : args;
}

/** Every destructive statement, command and call of a migration framework in a text. */
export function* destructions(passage: Passage): Generator<Finding> {
  yield* destructiveStatements(passage);
  for (const { 0: written, index } of passage.text.matchAll(CALL)) {
    const program = written.toLowerCase();
    if (!PROGRAMS.has(program)) continue;
    const args = argumentsAt(passage, index + written.length);
    const [clause = ''] = args.replace(/["']/g, '').split(', ', 1);
    const command = COMMANDS.find(
      ([, programs, ...needed]) => programs.split(' ').includes(program) && needed.every((arg) => arg.test(clause)),
    );
    if (command) yield { name: command[0], index };
    else if (removesData(program, args, passage.language === 'prose')) yield { name: 'rm -rf', index };
  }
  if (WORDS_HINT.test(passage.text)) for (const [name, pattern] of WORDS) yield* findings(passage, pattern, name);
  yield* frameworkDrops(passage);
}
