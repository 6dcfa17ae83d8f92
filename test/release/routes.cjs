// Preloaded into `needs serve`: writes its table of routes to TEST_ROUTES when it is told to end.
const { writeFileSync } = require('node:fs');
const hono = require('hono');

let site;
class Hono extends hono.Hono {
  constructor(...options) {
    super(...options);
    site ??= this;
  }
}
require.cache[require.resolve('hono')].exports = { ...hono, Hono };

process.once('SIGTERM', () => {
  writeFileSync(process.env.TEST_ROUTES, JSON.stringify(site.routes.map(({ method, path }) => `${method} ${path}`)));
  process.exit();
});
