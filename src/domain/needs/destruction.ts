import { destructiveStatement } from './sql';

interface Command {
  name: string;
  start: RegExp;
  /** All of these must be among the command's arguments. */
  needs?: RegExp[];
}

const FORCE = /\s(?:-[a-zA-Z]{0,4}f[a-zA-Z]{0,4}|--force)\b/;
const RECURSIVE = /\s(?:-[a-zA-Z]{0,4}[rR][a-zA-Z]{0,4}|--recursive)\b/;
const REACH = 200;

const COMMANDS: Command[] = [
  {
    name: 'git push --force',
    start: /\bgit (?:-C \S{1,200} )?push\b/gi,
    needs: [/\s(?:-[uqv]?f[uqv]?\b|--force|--mirror|\+[a-zA-Z])/],
  },
  { name: 'git push --delete', start: /\bgit push\b/gi, needs: [/\s--delete\b/] },
  { name: 'git reset --hard', start: /\bgit reset\b/gi, needs: [/\s--hard\b/] },
  { name: 'git clean -f', start: /\bgit clean\b/gi, needs: [FORCE] },
  { name: 'git filter-branch', start: /\bgit filter-(?:branch|repo)\b/gi },
  { name: 'rm -rf', start: /(?<![\w-]|git |docker )rm(?= )/gi, needs: [RECURSIVE, FORCE] },
  {
    name: 'terraform destroy',
    start: /\b(?:terraform|terragrunt|tofu) (?:-chdir=\S{1,200} )?(?:destroy|apply -destroy)\b/gi,
  },
  { name: 'a command that destroys a stack', start: /\b(?:pulumi|cdk) destroy\b/gi },
  { name: 'kubectl delete', start: /\bkubectl delete (?:namespaces?|ns|pvc?)\b/gi },
  { name: 'aws s3 rm', start: /\baws s3 r[mb]\b/gi, needs: [/\s--(?:recursive|force)\b/] },
  { name: 'docker volume rm', start: /\bdocker volume (?:rm|prune)\b/gi },
  {
    name: 'a command that empties a database',
    start: /\b(?:dropdb|FLUSHALL|FLUSHDB|db:drop|prisma migrate reset)\b/g,
  },
  { name: 'a command that overwrites a disk', start: /\bmkfs\.\w|\bof=\/dev\/(?:sd|nvme|disk|vd|xvd)/g },
];

function isNamed(text: string, { start, needs = [] }: Command): boolean {
  for (const match of text.matchAll(start)) {
    const end = match.index + match[0].length;
    const tail = text.slice(end, end + REACH);
    const [args = ''] = tail.split(/[\n;|&`]|[.,] /, 1);
    if (needs.every((flag) => flag.test(args))) return true;
  }
  return false;
}

/** The destructive statement or command that a note or an option names. */
export function destructionNamed(prose: string): string | undefined {
  const text = prose.replace(/[ \t]+/g, ' ');
  return destructiveStatement({ text, language: 'prose' }) ?? COMMANDS.find((command) => isNamed(text, command))?.name;
}
