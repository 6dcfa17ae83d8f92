import { type FileType, fileTypeOf, oneOf } from './file-types';
import { schemaPathReason } from './schema-paths';

/** A job that makes a file more than ordinary, whatever its type. Every pattern is matched in lower case. */
interface Role {
  is: string;
  names?: RegExp;
  /** Names that count only for data: `deploy.yaml` deploys, where `deploy.tsx` may be a page. */
  dataNames?: RegExp;
  /** Folders that count at any depth. */
  folders?: RegExp;
  /** Folders that count for data, and for source outside the source tree: `src/infra/` is a layer of the program. */
  outerFolders?: RegExp;
  dataFolders?: RegExp;
}

const AGENT = "an agent's instructions or permissions";
const INFRA = 'infrastructure or deployment';

const ROLES: Role[] = [
  {
    is: AGENT,
    names: oneOf(String.raw`(?:agents?|gemini|qwen|crush|warp|skill|conventions)(?:\.(?:local|override))?\.md
      .*[.-](?:instructions|prompt|chatmode|agent)\.md .*\.mdc (?:.*[._-])?mcp(?:[._-]\w+)?\.json opencode\.jsonc?
      hooks\.json settings\.local\.json managed-settings\.json`),
  },
  {
    is: 'an environment or secrets file',
    names: oneOf(String.raw`.*\.env(?:\.(?:example|sample|local|txt|json|ya?ml))? env .*\.(?:envrc|pem|key|tfvars)
      (?:prod|production|staging)\.(?:py|rb|exs|php|[cm]?[jt]s) environment\.(?:prod|production|staging)\.ts
      (?:secrets?|credentials)\.txt wp-config\.php local_settings\.py`),
    dataNames: oneOf(String.raw`(?:.*[._-])?(?:prod|production|staging|env|secrets?|credentials?|vault)(?:[._-].*)?
      database\.ya?ml service[_-]?account.* local\.settings\.json launchsettings\.json kubeconfig.*`),
    outerFolders: oneOf('environments envs? secrets'),
    dataFolders: oneOf('prod production staging credentials'),
  },
  {
    is: 'a package manifest, a build file or an install hook',
    names: oneOf(String.raw`(?:package|composer|deno|jsr|bower|lerna|nx|turbo|rush|vcpkg|elm|global|renovate)\.json[c5]?
      .*[.-]lock(?:\.json|\.ya?ml)? .*\.lockb npm-shrinkwrap\.json pnpm-workspace\.yaml pnpmfile\.c?js
      (?:setup|conanfile|noxfile|hatch_build|sitecustomize|usercustomize)\.py setup\.cfg (?:pyproject|cargo)\.toml pipfile
      (?:.*[._-])?(?:requirements|constraints)(?:[._-].*)?\.(?:txt|in) (?:cmakelists|conanfile|runtime|apt|packages)\.txt
      build\.(?:rs|zig|xml|sbt|[cm]?[jt]s) go\.(?:mod|sum|work) magefile\.go (?:pom|ivy|settings)\.xml mix\.exs
      gemfile gems\.rb extconf\.rb rakefile podfile (?:gnu)?makefile justfile package(?:@.*)?\.swift project\.clj setup\.hs
      .*\.(?:gradle|gradle\.kts|gemspec|[cf]sproj|cabal|cmake|mk) (?:gulpfile|gruntfile)\..*
      (?:pre|post)[_-]?(?:un)?install\.\w+ (?:install|prepare)\.(?:[cm]?js|py|rb)
      (?:pubspec|package|stack|shard|environment|conda|meta|taskfile|buf(?:\.gen)?|lefthook|pre-commit.*)\.ya?ml
      (?:vite|webpack|rollup|esbuild|babel|next|nuxt|metro|tsup|lint-staged|husky)(?:\.\w+)?\.(?:config|mix)\.[\w.]+ androidmanifest\.xml`),
    folders: oneOf('node_modules site-packages buildsrc githooks git-hooks'),
    outerFolders: oneOf('vendor third[_-]party gradle'),
  },
  {
    is: 'part of CI',
    names: oneOf('jenkinsfile.* dangerfile.* codeowners'),
    dataNames: oneOf(String.raw`(?:.*[._-])?(?:ci|pipelines?|cloudbuild|buildspec|buildkite|goreleaser)(?:[._-].*)?
      (?:action|appveyor|codemagic|bitrise|codecov|dependabot|wercker|codefresh|release)\.ya?ml`),
    outerFolders: oneOf('ci cicd ci-cd jenkins buildkite fastlane'),
    dataFolders: oneOf('workflows pipelines tekton'),
  },
  {
    is: INFRA,
    names: oneOf(String.raw`.*\.(?:tf|hcl|bicep|nomad|service|timer|socket|nix) .*\.(?:tf|tfvars|tfstate)\.json
      (?:.*\.)?(?:docker|container)file(?:\..*)? (?:proc|vagrant|caddy|cap|tilt)file nginx.*\.conf crontab(?:\..*)?
      (?:fabfile|gunicorn\.conf|gunicorn_config)\.py deploy\.(?:rb|py|php) (?:puma|unicorn|schedule)\.rb
      serverless\.[\w.]+ (?:sst|ecosystem|pm2|drizzle|prisma)\.config\.\w+ knexfile\.\w+ (?:fly|netlify|wrangler)\.\w+`),
    dataNames:
      oneOf(String.raw`(?:.*[._-])?(?:compose|deploy|deployment|k8s|helmfile|playbook|cloudformation|cfn|iam)(?:[._-].*)?
      (?:values|pulumi|skaffold|kustomization|inventory|prometheus|alertmanager|traefik|envoy|cloud-init)(?:[._-].*)?
      (?:chart|app|cron|recurring|dispatch|render|heroku|appspec|amplify|apprunner|samconfig|hosts|ingress|kong)\.ya?ml
      (?:app|vercel|now|firebase|cdk|cdktf|railway|eas|host|devcontainer|dockerrun\.aws|database\.rules|firestore\.indexes)\.json
      (?:.*[._-])?(?:policy|task-?def(?:inition)?)\.json web\.xml`),
    folders: oneOf('ansible cloudformation'),
    outerFolders:
      oneOf(`infra infrastructure iac deploy deploys deployments? devops ops provision(?:ing)? terraform pulumi
      cdk k8s kube kubernetes helm docker(?:-compose)? nginx systemd packer puppet chef cookbooks salt playbooks debian packaging`),
    dataFolders: oneOf('charts manifests overlays group_vars host_vars roles stacks clusters etc conf\\.d'),
  },
  {
    is: 'a script',
    names: oneOf(String.raw`.*\.(?:(?:ba|z|k|c|fi)?sh|ps[dm]?1|bat|cmd)`),
    outerFolders: oneOf('s?bin scripts? hack'),
  },
  { is: 'a migration or a seed', names: oneOf(String.raw`seeds?\.(?:rb|exs)`), outerFolders: oneOf('seeds seeders') },
];

const SOURCE_TREES = oneOf(`src source sources lib app internal pkg cmd components public static assets resources
  tests? __tests__ spec docs?`);
const SAMPLE_FOLDERS = oneOf('locales? i18n l10n translations fixtures __fixtures__ testdata __snapshots__');

function isInFolderOf(role: Role, folders: string[], type: FileType | undefined): boolean {
  const has = (pattern: RegExp | undefined, among = folders): boolean => among.some((folder) => pattern?.test(folder));
  if (has(role.folders)) return true;
  if (type === 'data') return !has(SAMPLE_FOLDERS) && (has(role.outerFolders) || has(role.dataFolders));
  const sourceAt = folders.findIndex((folder) => SOURCE_TREES.test(folder));
  return has(role.outerFolders, sourceAt < 0 ? folders : folders.slice(0, sourceAt));
}

/** The guarded role that a file's lower-case name or place gives it, worded to follow "is". */
function roleByPath(name: string, folders: string[], type: FileType | undefined): string | undefined {
  if (name.endsWith('.txt') && folders.at(-1) === 'requirements') return 'a package manifest';
  const isData = type === 'data' && !folders.some((folder) => SAMPLE_FOLDERS.test(folder));
  const named = ROLES.find(({ names, dataNames }) => names?.test(name) || (isData && dataNames?.test(name)));
  // A document gets no role from its folder: `terraform/README.md` deploys nothing.
  if (named || /\.(?:md|rst|adoc)$/.test(name)) return named?.is;
  return ROLES.find((role) => isInFolderOf(role, folders, type))?.is;
}

/** A role shows in a text that matches every pattern of one sign. */
type Sign = [is: string, ...patterns: RegExp[]];

/** Any of these keys, as YAML, JSON or TOML writes one. */
function key(names: string): RegExp {
  return new RegExp(`(?:^[ \\t-]{0,40}|["'{,] ?)(?:${names})["']? {0,8}[:=]`, 'm');
}

const DATA_SIGNS: Sign[] = [
  [INFRA, key('apiVersion'), key('kind')],
  [INFRA, key('services|containers|containerDefinitions'), key('image|build')],
  [INFRA, key('hosts'), key('tasks|roles|become|vars')],
  [INFRA, key('Statement'), key('Effect')],
  [INFRA, key('provider'), key('functions|runtime')],
  [INFRA, key('image'), key('repository|pullPolicy|replicas')],
  [INFRA, key('AWSTemplateFormatVersion|replicaCount|scrape_configs|terraform_version|runcmd|ansible_\\w{1,40}')],
  [INFRA, /AWS::\w{1,40}::|ansible\.builtin\.|deploymentTemplate\.json|\{\{-? ?\.Values\.|^#cloud-config/m],
  [INFRA, /^- name:/m, key('apt|yum|shell|command|systemd|become|file|copy')],
  [INFRA, /^[ \t]{0,40}(?:(?:server|http|upstream \S{1,80}) ?\{|<VirtualHost|ExecStart=|\[program:|proxy_pass )/m],
  ['part of CI', key('jobs|stages|pipelines?|phases|steps'), key('runs-on|uses|run|script|commands?|image|task')],
  ['a schema', key('openapi|swagger|asyncapi|databaseChangeLog')],
  ['a schema', /<databaseChangeLog|"\$schema": ?"https?:\/\/json-schema\.org/],
  ['a package manifest', key('devDependencies|peerDependencies|lockfileVersion|preinstall|postinstall')],
  [AGENT, key('mcpServers|mcp_servers|approval_policy|sandbox_mode|PreToolUse')],
  [AGENT, key('permissions'), key('defaultMode|allow')],
];

const SOURCE_SIGNS: Sign[] = [
  [INFRA, /(?:from|import|require\(|using) ?["']?(?:aws[-_]cdk|@aws-cdk\/|@pulumi\/|pulumi|cdktf|cdk8s|troposphere)/i],
  [INFRA, /"github\.com\/(?:pulumi\/pulumi|aws\/aws-cdk-go)|(?:import software\.amazon\.awscdk|using Amazon\.CDK)/],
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

/** Rust's `#![attribute]` is no interpreter line. */
const SHEBANG = /^\uFEFF?#!(?!\[)/;

/**
 * Why a file is not shown to be ordinary source, tests, docs or application data; nothing where it is.
 * `path` starts at the project's root. `texts` are what is known of its content, before the change and after.
 */
export function whyNotOrdinary(path: string, texts: string[] = []): string | undefined {
  // Some file systems take names that differ in case, or in the form of a letter, as one.
  const parts = path.normalize('NFKC').toLowerCase().split('/');
  if (parts.some((part) => part.startsWith('.'))) return `${path} is a dot-file or in a dot-folder`;
  const schema = schemaPathReason(path, []);
  if (schema) return schema;
  const [name = '', folders] = [parts.at(-1), parts.slice(0, -1)];
  const type = fileTypeOf(name, folders);
  const role = roleByPath(name, folders, type);
  if (role) return `${path} is ${role}`;
  if (!type) return `${path} is not of a type known to be source, tests, docs or application data`;
  if (texts.some((text) => SHEBANG.test(text))) return `${path} is a script`;
  if (type === 'docs' || (type === 'source' && TEST.test(path))) return undefined;
  const text = texts.join('\n');
  const signs = type === 'data' ? DATA_SIGNS : SOURCE_SIGNS;
  const sign = signs.find(([, ...patterns]) => patterns.every((pattern) => pattern.test(text)));
  return sign && `${path} reads as ${sign[0]}`;
}
