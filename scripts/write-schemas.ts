import { writeFileSync } from 'node:fs';
import { jsonSchemas } from './json-schemas';

for (const [name, text] of Object.entries(jsonSchemas())) writeFileSync(`schemas/${name}`, text);
