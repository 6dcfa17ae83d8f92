#!/usr/bin/env node
require('../dist/launch.js').launch(process.argv.slice(2));
