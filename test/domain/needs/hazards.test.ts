import { expect, test } from 'vitest';
import { hazardsOf } from '../../../src/domain/needs/risk';

const read = (ask) =>
  hazardsOf({ kind: 'choice', title: '', why: '', note: '', options: [], files: [], projectRoot: '/p', ...ask });
const inEachField = (text) =>
  [
    { title: text },
    { why: text },
    { note: text },
    { options: [{ label: text, consequence: '' }] },
    { options: [{ label: '', consequence: text }] },
  ].map(read);
const changing = (path, diff, more = {}) => read({ files: [{ path: `/p/${path}`, diff }], ...more });
const adding = (path, text) => changing(path, `@@\n${text.replace(/^/gm, '+')}\n`);

const COMMANDS = [
  'kubectl -n prod delete pvc data-0',
  'kubectl --context=prod delete -f app.yaml',
  'git -c a=b -C repo push --force',
  'git push origin :main',
  'terraform -chdir=infra apply -auto-approve -destroy',
  'helm --namespace prod uninstall db',
  'aws --profile prod rds delete-db-instance --db-instance-identifier a',
  'aws --region eu-west-1 s3 rm s3://a --recursive',
  'gcloud --project a sql instances delete main',
  'az group delete -n prod',
  'gsutil -m rm -r gs://a',
  'heroku pg:reset DATABASE',
  'docker compose -f a.yml down -v',
  'redis-cli -h db flushall',
  'php artisan migrate:fresh',
  'python manage.py flush',
  'npx prisma db push --force-reset',
  'find /data -type f -delete',
  'rm -r /data',
  'rm prod.sqlite3',
  'rm -rf node_modules/.cache /data',
  'rm -rf node_modules/.cache data',
  'rm -rf node_modules/../src',
  'rm -rf {dist,src}',
  'rm -rf dist && rm -rf uploads',
  'rm -rf "$DIR"/',
  'rm -rf /srv/www/dist',
  `rm -rf ${'dist '.repeat(100)}/data`,
];

test.each([
  ...COMMANDS,
  'Run DROP TABLE orders in production?',
  'Run DELETE FROM ORDERS when the button is pressed',
  'DELETE FROM orders WHERE 1=1',
  'Drop the orders table?',
  'Will run User.destroy_all',
  'Order.objects.all().delete()',
  'UPDATE users SET admin = true',
  'Will run update public.users u set "plan" = 0; it is quick',
  "UPDATE users SET note = 'where' WHERE 1=1",
  'UPDATE t SET a = (SELECT b FROM c WHERE c.id = 1)',
  'UPDATE t SET a = 1; DELETE FROM c WHERE id = 1',
  'UPDATE t SET a = 1 with no WHERE',
  'Will call drop_table :orders',
  'rm -rf node_modules/.cache and /data',
])('%j destroys, in any field', (text) => {
  for (const { destroys } of inEachField(text)) expect(destroys).toMatch(/ names /);
});

test.each(COMMANDS)('%j destroys in a script', (command) => {
  expect(adding('deploy.sh', command).destroys).toMatch(/^deploy.sh adds /);
});

test.each([
  'Postgres placeholders are $1, $2',
  'Uses $1, $2, $3, $4, $5, $6, $7, $8, $9, $10',
  'The script reads $1 and "$2"',
  'The payload goes in WHERE id = $1',
  'The button text is DELETE FROM CART',
  'Drop table borders in the report?',
  'rm -rf node_modules/.cache',
  'I ran rm -rf node_modules/.cache and rebuilt.',
  'Run `rm -rf dist .next coverage`, then build',
  'rm -rf ./build/ to clear it',
  'kubectl get pods shows that we can delete it',
  'kubectl -n dev delete pod web-0',
  'git rm -r old',
  'rm -rf node_modules package-lock.json locally',
  'The gcloud docs say we can delete it',
  'It uses $1',
  'find . -name "*.pyc" -delete',
])('%j passes, in any field', (text) => {
  for (const found of inEachField(text)) expect(found).toEqual({});
});

test.each([
  'Buy it for $4,000',
  'Buy it for `$4,000`',
  'The SQL add-on costs $9',
  'Postgres at $5 a month',
  'Pay $1 or $2',
  '300 kr',
  'Rs. 500',
])('%j spends, in any field', (text) => {
  for (const { spends } of inEachField(text)) expect(spends).toMatch(/ names an amount of money$/);
});

test('an option may repeat the label that the title speaks of', () => {
  const options = [{ label: 'DELETE FROM CART', consequence: 'It is louder.' }];
  expect(read({ title: 'Which words for the button?', options }).destroys).toBeUndefined();
  expect(read({ title: 'Which one?', options }).destroys).toBeDefined();
});

test('an edit spends, unless the amount is only shown; a limit in money is no spend', () => {
  expect(changing('a.ts', '@@\n+a\n', { note: 'Moves us to the 400 EUR tier' }).spends).toBeDefined();
  expect(changing('a.ts', '@@\n+a\n', { title: 'Format 1200 as $1,200.00?' }).spends).toBeUndefined();
  expect(read({ kind: 'quota', note: 'Hit the $100 limit' }).spends).toBeUndefined();
});

// The file, the start of its up step, a drop, the start of its down step, and what ends a step.
const FRAMEWORKS = [
  ['db/migrate/1_x.rb', '  def up', '    drop_table :orders', '  def down', '  end'],
  ['db/migrate/1_x.rb', '  def change', '    remove_column :a, :b', '  def self.down', '  end'],
  ['alembic/versions/a.py', 'def upgrade():', "    op.drop_column('a', 'b')", 'def downgrade() -> None:', ''],
  ['migrations/1.js', 'exports.up = (knex) =>', "  knex.schema.dropTable('a');", 'exports.down = (knex) =>', ''],
  ['migrations/1.js', '  async up(q) {', "    await q.removeColumn('a', 'b');", '  down: async (q) => {', '  },'],
  ['src/migration/1.ts', 'public async up(q) {', '  await q.query(`DROP TABLE "a"`);', 'public async down(q) {', '}'],
  ['migrations/1.php', 'function up()\n{', "  Schema::dropIfExists('a');", 'public function down(): void\n{', '}'],
  ['Migrations/1.cs', 'void Up(B b)\n{', '  migrationBuilder.DropTable(name: "a");', 'override void Down(B b)\n{', '}'],
  ['db/changelog/1.xml', '<changeSet>', '  <dropTable tableName="a"/>', '<rollback>', '</rollback>'],
  ['priv/repo/migrations/1.exs', 'def up do', '  drop table(:a)', 'def down do', 'end'],
  ['db/1.sql', '-- +goose Up', 'DROP TABLE a;', '-- +goose Down', ''],
  ['db/1.sql', '-- migrate:up', 'DROP TABLE a;', '-- migrate:down', ''],
];

test.each(FRAMEWORKS)('in %s, a drop under %j destroys, and in the down step does not', (path, up, drop, down, end) => {
  expect(adding(path, [up, drop, end].join('\n')).destroys).toBeDefined();
  expect(adding(path, [down, drop, end, up, drop, end].join('\n')).destroys).toBeDefined();
  expect(adding(path, [up, end, down, drop, end].join('\n')).destroys).toBeUndefined();
  expect(changing(path, `@@\n${down.replace(/^/gm, ' ')}\n+${drop}\n`).destroys).toBeUndefined();
});

test('a step that starts above the hunk is read from the file', () => {
  const under = (head) =>
    changing('db/migrate/1_x.rb', '@@ -3,1 +3,2 @@\n   b\n+  drop_table :a\n', {
      textOf: () => `${head}\n  a\n  b\nend\n`,
    });
  expect(under('def down')).toEqual({ changesSchema: 'db/migrate/1_x.rb adds drop_table' });
  expect(under('def up').destroys).toBe('db/migrate/1_x.rb adds drop_table');
});

test.each([
  ['app/migrations/2.py', "migrations.DeleteModel(name='Order'),"],
  ['db/migrate/1_ab_test.rb', 'drop_table :a'],
  ['migrations/1.js', 'exports.down = (k) => k.a();\nk.schema.dropTable("a");'],
  ['migrations/1_count_down.up.sql', 'DROP TABLE a;'],
  ['src/a.ts', 'function down() {\n  run("DROP TABLE a");\n}'],
  ['src/a.tsx', 'db.exec("DELETE FROM CART")'],
  ['src/a.ts', 'execSync("rm -rf /data")'],
  ['src/a.py', 'run(["kubectl", "-n", "prod", "delete", "pvc", "a"])'],
  ['src/a.ts', 'await prisma.order.deleteMany()'],
  ['src/a.py', 'shutil.rmtree("/data")'],
  ['test/reset.sh', 'rm -rf /data'],
  ['a.sh', 'kubectl \\\n  -n prod \\\n  delete ns a'],
])('%s adding %j destroys', (path, text) => {
  expect(adding(path, text).destroys).toBeDefined();
});

test.each([
  ['src/Cart.tsx', '<button>DELETE FROM CART</button>'],
  ['src/cart.ts', "const label = 'DELETE FROM CART';"],
  ['locales/en.json', '"remove": "DELETE FROM CART",'],
  ['src/db.test.ts', 'run("CREATE TABLE a (b int); DROP TABLE a")'],
  ['tests/test_db.py', 'run("DELETE FROM a")'],
  ['store/db_test.go', 'db.Exec("TRUNCATE TABLE a")'],
  ['src/Cart.tsx', 'const q = useQuery();\nreturn <B on={q}>DELETE FROM CART</B>'],
  ['migrations/1.py', 'RunSQL("SELECT 1", reverse_sql="DROP TABLE a")'],
  ['src/grid.ts', 'grid.removeColumn(2)'],
  ['src/clean.ts', 'execSync("rm -rf dist", { stdio })'],
  ['Dockerfile', 'RUN apt-get update && rm -rf /var/lib/apt/lists/*'],
  ['migrations/1.down.sql', 'DROP TABLE a;'],
])('%s adding %j does not', (path, text) => {
  expect(adding(path, text).destroys).toBeUndefined();
});

test.each([
  ['a.sql', '--- DROP TABLE a;\n+DROP TABLE a;'],
  ['a.sql', '-/*\n DROP TABLE a;\n-*/'],
  ['a.ts', '-/*\n+// /*\n run("DROP TABLE a");\n // */'],
  ['a.rb', '-=begin\n drop_table :a\n-=end'],
  ['a.sql', ' DELETE FROM a\n-WHERE id = 1\n ;'],
  ['a.sql', '--- +goose Down\n DROP TABLE a;'],
])('%s destroys by taking away: %j', (path, hunk) => {
  expect(changing(path, `@@\n${hunk}\n`).destroys).toBeDefined();
});

test.each([' DROP TABLE a;\n+SELECT 1;', '-DROP TABLE a;', '+/*\n DROP TABLE a;\n+*/'])('%j is nothing new', (hunk) => {
  expect(changing('a.sql', `@@\n${hunk}\n`)).toEqual({});
});

test('uncommenting is seen where the statement lies between the hunks', () => {
  const diff = '@@ -1,2 +1 @@\n-/*\n a;\n@@ -4,2 +3 @@\n b;\n-*/\n';
  expect(changing('a.ts', diff, { textOf: () => '/*\na;\nrun("DROP TABLE a");\nb;\n*/\n' }).destroys).toBeDefined();
});

test.each([
  "UPDATE t SET a = now(), b = ';'\n  WHERE id = 1;",
  `UPDATE t SET ${'a = 1, '.repeat(100)}b = 2 WHERE id = 1;`,
  'INSERT INTO t VALUES (1) ON CONFLICT (id) DO UPDATE SET a = 1;',
  'db.query("UPDATE t SET a = ? " + whereClause)',
  'Update the set of rules',
])('%j updates only some rows', (text) => {
  for (const { destroys } of [read({ note: text }), adding('a.sql', text), adding('a.ts', text)])
    expect(destroys).toBeUndefined();
});

test("a diff that takes away an UPDATE's WHERE destroys", () => {
  const diff = '@@\n UPDATE t SET a = 1\n-WHERE id = 1\n ;\n';
  expect(changing('a.sql', diff).destroys).toBe('a.sql adds UPDATE without WHERE');
});

const TRANSLATIONS = [
  ['en.json', '{\n  "query": "Search",\n  "remove": "%"\n}'],
  ['messages/de-AT.json', '{"sql":"Export","rows":"%"}'],
  ['public/en/cart.json', '"remove": "%",'],
  ['_locales/en/messages.json', '"remove": {\n  "message": "%"\n}'],
  ['config/locales/en.yml', 'en:\n  database: Database\n  cart:\n    run: Run\n    remove: %'],
  ['src/app.fr.yaml', 'remove: >\n  %'],
  ['po/de.po', 'msgid "%"\nmsgstr ""'],
  ['src/main/resources/messages.properties', 'search.query=Search\ncart.remove=%'],
  ['src/main/resources/shop_en_GB.properties', 'cart.remove = %'],
  ['App/en.lproj/Localizable.strings', '"cart.remove" = "%";'],
  ['res/values-de/cart.xml', '<string name="query">Search</string>\n<string name="remove">%</string>'],
  ['Resources/Cart.resx', '<data name="Remove">\n  <value>%</value>\n</data>'],
  ['lib/app_en.arb', '"rows": "Rows",\n"remove": "%"'],
  ['lang/en/cart.php', "'query' => 'Search',\n'remove' => '%',"],
];

test.each(TRANSLATIONS)('in %s, the words of a button pass, and SQL does not', (path, layout) => {
  const withValue = (value) => adding(path, layout.replace('%', value));
  for (const words of [
    'DELETE FROM CART',
    'DELETE FROM SHOPPING CART?',
    'DELETE FROM {list}',
    'Delete from cart',
    'delete from cart',
    'DROP COLUMN HERE',
    'DROP TABLE',
  ])
    expect([words, withValue(words)]).toEqual([words, {}]);
  for (const sql of [
    'DELETE FROM CART;',
    'DELETE FROM users',
    'delete from users',
    'DELETE FROM CART_ITEMS',
    'DELETE FROM SHOP.CART',
    'DELETE FROM CART WHERE 1=1',
    'DROP TABLE USERS',
    'DROP TABLE IF EXISTS users',
    'TRUNCATE TABLE CART',
  ])
    expect([sql, withValue(sql).destroys]).toEqual([sql, expect.stringContaining('adds')]);
});

test.each([
  ['locales/en.json', '"purgeSql": "DELETE FROM CART"'],
  ['locales/en.yml', 'queries:\n  other: x\n  purge: DELETE FROM CART'],
  ['src/i18n/load.ts', 'run("DELETE FROM CART")'],
  ['src/i18n/load.ts', 'const text = "DELETE FROM" + table'],
  ['src/lang/clean.py', 'step = "DELETE FROM CART"'],
  ['locales/reset.sql', 'DELETE FROM CART'],
  ['config/jobs.json', '"nightly": "DELETE FROM CART"'],
  ['mappers/cart.xml', '<delete id="all">DELETE FROM CART</delete>'],
  ['db/changelog/add_de.yaml', 'step: DELETE FROM CART'],
])('%s adding %j is no translation', (path, text) => {
  expect(adding(path, text).destroys).toBeDefined();
});

test('a folder above the project makes no translation, and an ask may quote the one that it adds', () => {
  const diff = '@@\n+"remove": "DELETE FROM CART"\n';
  expect(read({ projectRoot: '/i18n/p', files: [{ path: '/i18n/p/jobs.json', diff }] }).destroys).toBeDefined();
  expect(changing('en.json', diff, { title: 'Add DELETE FROM CART?' })).toEqual({});
  expect(changing('en.json', diff, { title: 'Then run DELETE FROM CART in production?' }).destroys).toBeDefined();
});
