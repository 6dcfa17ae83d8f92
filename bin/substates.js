#!/usr/bin/env node
require('../dist/launch.js').launch(['substates', ...process.argv.slice(2)]);
