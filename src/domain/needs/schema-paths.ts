/** The path from the project's root, or undefined for a file outside the project. */
export function insideProject(path: string, projectRoot: string): string | undefined {
  const root = projectRoot.endsWith('/') ? projectRoot : `${projectRoot}/`;
  return path.startsWith(root) ? path.slice(root.length) : undefined;
}

/**
 * As in .gitignore, a slash before the end ties a pattern to the root, and a folder covers all that is in it. A
 * .gitignore library would not do: these patterns may also contain `{a,b}`, and `!` may exclude a file of a listed folder.
 */
function globsOf(pattern: string): string[] {
  const bare = pattern.replace(/\/$/, '');
  const glob = bare.includes('/') ? bare.replace(/^\.?\//, '') : `**/${bare}`;
  return pattern.endsWith('/') ? [`${glob}/**/*`] : [glob, `${glob}/**/*`];
}

export function matchesPatterns(path: string, patterns: string[], { nocase = false } = {}): boolean {
  if (patterns.length === 0) return false;
  const picomatch = require('picomatch') as typeof import('picomatch');
  let matched = false;
  for (const pattern of patterns) {
    const negated = pattern.startsWith('!');
    const globs = globsOf(negated ? pattern.slice(1) : pattern).filter((glob) => glob !== '');
    if (picomatch(globs, { dot: true, nocase })(path)) matched = !negated;
  }
  return matched;
}

const MIGRATIONS = [
  /(?:^|\/)(?:[^/]*[._-])?migrations\//i,
  /(?:^|\/)(?:db|database|sql|resources)\/(?:(?:post_|data_)?migrat(?:e|ion)|\w+_migrate|changelogs?|evolutions)\//i,
  /(?:^|\/)(?:alembic|flyway|liquibase|sqitch)\/|^(?:migrate|migration|drizzle)\//i,
  /(?:^|\/)db[.-]changelog[^/]*$|\.migration\.\w+$|ModelSnapshot\.cs$/i,
  /(?:^|\/)V\d[\d.]*(?:_\d+)*__\w+\.\w+$/,
];
const SCHEMAS = [
  /(?:^|\/)(?:schemas\/|(?:schema|openapi|swagger|asyncapi)\.[^/]+$)|(?:^|\/)(?:db|database)\/(?:schema\/|\w+_schema\.rb$)/i,
  /\.(?:sql|ddl|cql|prisma|proto|graphqls?|dbml|edmx|xsd|schema\.json)$/i,
];

/** Why a path inside the project is a schema, if it is one. */
export function schemaPathReason(path: string, extraPatterns: string[]): string | undefined {
  if (MIGRATIONS.some((pattern) => pattern.test(path))) return `${path} is a migration`;
  if (SCHEMAS.some((pattern) => pattern.test(path))) return `${path} is a schema`;
  return matchesPatterns(path, extraPatterns) ? `${path} is a schema path in the config` : undefined;
}
