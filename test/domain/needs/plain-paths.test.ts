import { expect, test } from 'vitest';
import { whyNotOrdinary } from '../../../src/domain/needs/guarded-roles';

const paths = (text: string): string[] => text.trim().split(/\s+/);

test.each(
  paths(`
  db/migrate/1_x.rb db/schema.rb prisma/schema.prisma shop/migrations/0002_x.py alembic/versions/ab_x.py drizzle/meta/a.json
  src/main/resources/db/migration/V2__x.java src/main/resources/db/changelog/1.xml Data/Migrations/2024_X.cs knexfile.js
  priv/repo/migrations/1_x.exs api/openapi.yaml main.tf prod.tfvars infra/stack.ts deploy/app.yaml k8s/web.yml Dockerfile
  api.Dockerfile docker-compose.override.yml compose.yaml charts/web/values.yaml roles/db/tasks/main.yml Pulumi.prod.yaml
  serverless.yml Procfile nginx.conf sites/shop.conf web.service fly.toml vercel.json config/deploy.rb Jenkinsfile
  .github/workflows/ci.yml azure-pipelines.yml cloudbuild.yaml ci/check.py deploy.sh DEPLOY.SH run.ps1 bin/setup
  scripts/release.js package.json web/Package.JSON package-lock.json yarn.lock pnpm-lock.yaml go.mod go.sum Cargo.toml build.rs
  build.gradle.kts pom.xml setup.py pyproject.toml requirements-dev.txt requirements/base.txt Gemfile Makefile CMakeLists.txt
  Shop.csproj composer.json mix.exs postinstall.js .env prod.env config/production.yaml appsettings.Production.json
  config/environments/production.rb config/database.yml .claude/settings.json .git/hooks/pre-commit src/.eslintrc.js
  db/queue_schema.rb contrib/docker-compose/basic.yml rollup.web.config.js prisma.config.ts app.json
  AGENTS.md pkg/GEMINI.md mcp.json node_modules/a/index.js data.unknown run`),
)('%s is not ordinary', (path) => {
  expect(whyNotOrdinary(path)).toContain(path);
});

test.each([
  ['web.yaml', 'apiVersion: apps/v1\nkind: Deployment\n'],
  ['web.json', '{"apiVersion":"v1","kind":"Pod"}'],
  ['shop.yml', 'services:\n  db:\n    image: postgres\n'],
  ['site.yml', '- hosts: all\n  tasks: []\n'],
  ['template.yaml', 'Resources:\n  Db:\n    Type: AWS::RDS::DBInstance\n'],
  ['access.json', '{ "Statement": [{ "Effect": "Allow" }] }'],
  ['checks.yml', 'jobs:\n  test:\n    runs-on: linux\n'],
  ['app.conf', 'server {\n  listen 80;\n}\n'],
  ['lib/db-stack.ts', "import * as cdk from 'aws-cdk-lib';\n"],
  ['__main__.py', 'import pulumi\n'],
  ['src/tables.ts', "import { pgTable } from 'drizzle-orm/pg-core';\nexport const users = pgTable('users', {});\n"],
  ['src/db/002.js', 'exports.up = () => {};\nexports.down = () => {};\n'],
  ['tool.py', '#!/usr/bin/env python3\n'],
])('%s is not ordinary for what it holds', (path, text) => {
  expect(whyNotOrdinary(path)).toBeUndefined();
  expect(whyNotOrdinary(path, [text])).toContain(path);
});

test.each(
  paths(`
  src/index.ts src/hooks/useCart.ts src/components/charts/Bar.tsx src/pages/deploy.tsx src/env.ts src/infra/repo.ts
  app/models/order.rb app/views/orders/show.html.erb spec/models/order_spec.rb shop/views.py shop/models.py tests/test_a.py
  cmd/shop/main.go internal/deploy/plan.go pkg/a/a_test.go src/lib.rs src/bin/shop.rs src/main/java/shop/Order.java
  src/main/resources/messages_de.properties Shop/Controllers/Orders.cs lib/shop/cart.ex Sources/Shop/Cart.swift src/a.c
  include/a.h app/Http/Kernel.php public/scripts/menu.js styles/site.scss README.md LICENSE CHANGELOG.md docs/deploy/guide.md
  notes.txt locales/de.json config/locales/en.yml data/cities.csv test/fixtures/deploy.json pool.yaml config.toml logo.svg`),
)('%s is ordinary', (path) => {
  expect(whyNotOrdinary(path)).toBeUndefined();
});

test.each([
  ['src/lib.rs', '#![deny(missing_docs)]\n'],
  ['docs/k8s.md', 'apiVersion: v1\nkind: Pod\n'],
  ['data/team.yaml', '- name: Ann\n  image: ann.png\n'],
  ['test/stack.test.ts', "import * as cdk from 'aws-cdk-lib';\n"],
])('%s stays ordinary with %j', (path, text) => {
  expect(whyNotOrdinary(path, [text])).toBeUndefined();
});
