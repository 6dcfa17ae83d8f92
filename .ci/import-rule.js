// For dependency-cruiser. Imports run one way: faces and the library -> app -> store -> system -> domain -> schemas.
const FACES = '^src/(faces/|index\\.ts$)';
const PURE = '^(src/domain|schemas)/';

function forbid(name, from, to) {
  return { name, severity: 'error', from: { path: from }, to };
}

module.exports = {
  forbidden: [
    forbid('faces-go-through-app', FACES, { path: '^src/(store|system)/' }),
    forbid('app-knows-no-face', '^src/app/', { path: FACES }),
    forbid('store-looks-down', '^src/store/', { path: '^src/', pathNot: '^src/(store|system|domain)/' }),
    forbid('system-looks-down', '^src/system/', { path: '^src/', pathNot: '^src/(system|domain)/' }),
    forbid('domain-looks-down', '^src/domain/', { path: '^src/', pathNot: '^src/domain/' }),
    forbid('schemas-stand-alone', '^schemas/', { path: '^src/' }),
    // A list of what is allowed, so that an I/O module cannot be forgotten.
    forbid('domain-does-no-io', PURE, {
      dependencyTypes: ['core'],
      pathNot: '^(node:)?(buffer|crypto|path|url|util)$',
    }),
    forbid('no-cycles', '^(src|schemas)/', { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
    forbid('imports-resolve', '^(src|schemas)/', { couldNotResolve: true }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  },
};
