import type { FileType } from './file-types';

/** A role shows in a text that matches every pattern of one sign. */
type Sign = [is: string, ...patterns: RegExp[]];

/** Any of these keys, as YAML, JSON or TOML writes one. */
function key(names: string): RegExp {
  return new RegExp(`(?:^[ \\t-]{0,40}|["'{,] ?)(?:${names})["']? {0,8}[:=]`, 'm');
}

const INFRASTRUCTURE = 'infrastructure or deployment';

const DATA_SIGNS: Sign[] = [
  [INFRASTRUCTURE, key('apiVersion'), key('kind')],
  [INFRASTRUCTURE, key('services|containers|containerDefinitions'), key('image|build')],
  [INFRASTRUCTURE, key('hosts'), key('tasks|roles|become|vars')],
  [INFRASTRUCTURE, key('Statement'), key('Effect')],
  [INFRASTRUCTURE, key('provider'), key('functions|runtime')],
  [INFRASTRUCTURE, key('image'), key('repository|pullPolicy|replicas')],
  [
    INFRASTRUCTURE,
    key('AWSTemplateFormatVersion|replicaCount|scrape_configs|terraform_version|runcmd|ansible_\\w{1,40}'),
  ],
  [INFRASTRUCTURE, /AWS::\w{1,40}::|ansible\.builtin\.|deploymentTemplate\.json|\{\{-? ?\.Values\.|^#cloud-config/m],
  [INFRASTRUCTURE, /^- name:/m, key('apt|yum|shell|command|systemd|become|file|copy')],
  [
    INFRASTRUCTURE,
    /^[ \t]{0,40}(?:(?:server|http|upstream \S{1,80}) ?\{|<VirtualHost|ExecStart=|\[program:|proxy_pass )/m,
  ],
  ['part of CI', key('jobs|stages|pipelines?|phases|steps'), key('runs-on|uses|run|script|commands?|image|task')],
  ['a schema', key('openapi|swagger|asyncapi|databaseChangeLog')],
  ['a schema', /<databaseChangeLog|"\$schema": ?"https?:\/\/json-schema\.org/],
  ['a package manifest', key('devDependencies|peerDependencies|lockfileVersion|preinstall|postinstall')],
  ["an agent's instructions or permissions", key('mcpServers|mcp_servers|approval_policy|sandbox_mode|PreToolUse')],
  ["an agent's instructions or permissions", key('permissions'), key('defaultMode|allow')],
];

const SOURCE_SIGNS: Sign[] = [
  [
    INFRASTRUCTURE,
    /(?:from|import|require\(|using) ?["']?(?:aws[-_]cdk|@aws-cdk\/|@pulumi\/|pulumi|cdktf|cdk8s|troposphere)/i,
  ],
  [
    INFRASTRUCTURE,
    /"github\.com\/(?:pulumi\/pulumi|aws\/aws-cdk-go)|(?:import software\.amazon\.awscdk|using Amazon\.CDK)/,
  ],
  ['a migration', /< ActiveRecord::Migration|ActiveRecord::Schema|Sequel\.migration|use Ecto\.Migration/],
  ['a migration', /\(migrations\.Migration\)|^from alembic import op|^down_revision\b|goose\.AddMigration/m],
  [
    'a migration',
    /(?:implements|extends) (?:MigrationInterface|(?:Abstract|BaseJava)?Migration)\b|\(MigrationBuilder /,
  ],
  ['a migration', /exports\.up ?=|export (?:async function|function|const) up\b|\bqueryInterface\./, /\bdown\b/],
  ['a schema', /from ["']drizzle-orm\//, /\b(?:pg|mysql|sqlite)Table\(/],
];

const TEST = /(?:^|\/)(?:tests?|__tests__|spec|testdata)\/|[._](?:test|spec)\.\w+$|(?:^|\/)test_[^/]+$/i;

/** The guarded role that a file's text shows under an ordinary name, worded to follow "is". */
export function roleByContent(path: string, type: FileType, text: string): string | undefined {
  if (type === 'docs' || (type === 'source' && TEST.test(path))) return undefined;
  const signs = type === 'data' ? DATA_SIGNS : SOURCE_SIGNS;
  return signs.find(([, ...patterns]) => patterns.every((pattern) => pattern.test(text)))?.[0];
}
