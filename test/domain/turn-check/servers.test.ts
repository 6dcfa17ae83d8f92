import { expect, test } from 'vitest';
import { isOnlyAServer } from '../../../src/domain/turn-check/outcome';

test.each([
  'npm run dev',
  'npm start',
  'vite',
  'npx vite --port 5173',
  'python3 -m http.server 8000',
  'cd web && PORT=3001 pnpm --filter app dev > /tmp/dev.log 2>&1 &',
  'npm run build && npm run preview',
  'nohup bun run start:http',
  'uv run uvicorn app:app --reload',
  'python manage.py runserver',
  './node_modules/.bin/next dev',
  'docker compose up',
  'tsc --watch',
  'kubectl port-forward svc/api 8080:80',
  'bash -c "npm run dev"',
  'tail -f app.log',
])('%s stays up', (command) => {
  expect(isOnlyAServer({ command })).toBe(true);
});

test.each([
  'npm run build',
  'npm test',
  'vite build',
  'vitest run',
  'npm install serve',
  'npm install --save-dev vite',
  'npm test -- server',
  'make deploy dev',
  'cargo build --bin server',
  'gh run watch 12',
  'gh pr checks 4 --watch',
  'npm run dev & sleep 5 && npx playwright test',
  'docker compose up --abort-on-container-exit',
  'tail -f build.log | grep -m1 DONE',
  'sleep 600',
  '',
])('%j comes to an end', (command) => {
  expect(isOnlyAServer({ command })).toBe(false);
});

test.each([
  [{ description: 'Start the dev server' }, true],
  [{ description: 'Start the API server', command: 'go run ./cmd/api' }, true],
  [{ description: 'Run tests against the dev server' }, false],
  [{ description: 'Wait for the dev server' }, false],
  [{ description: 'Build the server' }, false],
  [{ description: 'Watch CI' }, false],
  [{ description: 'Start the dev server', command: 'npm run dev & npm test' }, false],
  [{}, false],
])('%j is only a server: %s', (task, expected) => {
  expect(isOnlyAServer(task)).toBe(expected);
});

test.each(['a=', 'a=b ', 'a="" ', "a='' ", '/', 'npm ', '>', '('])('megabytes of %j are no server', (unit) => {
  expect(isOnlyAServer({ command: unit.repeat(2 ** 20), description: unit.repeat(2 ** 20) })).toBe(false);
});
