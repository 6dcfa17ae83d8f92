// For dependency-cruiser. Imports run one way: faces and the library -> app -> clients, peers -> store -> system -> domain -> schemas.
const FACES = '^src/(faces/|index\\.ts$)';
const PURE = '^(src/domain|schemas)/';
const A_CLIENT = '^src/clients/(?!common/)[^/]+/';
const REGISTRY = '^src/clients/registry\\.ts$';

function forbid(name, from, to) {
  return { name, severity: 'error', from: { path: from }, to };
}

module.exports = {
  forbidden: [
    forbid('faces-go-through-app', FACES, { path: '^src/(peers|store|system)/' }),
    forbid('app-knows-no-face', '^src/app/', { path: FACES }),
    forbid('clients-look-down', '^src/clients/', { path: '^src/', pathNot: '^src/(clients|store|system|domain)/' }),
    { ...forbid('one-registry', '^src/', { path: A_CLIENT }), from: { path: '^src/', pathNot: [A_CLIENT, REGISTRY] } },
    forbid('clients-stand-apart', '^src/clients/([^/]+)/', { path: A_CLIENT, pathNot: '^src/clients/$1/' }),
    forbid('peers-look-down', '^src/peers/', { path: '^src/', pathNot: '^src/(peers|store|system|domain)/' }),
    forbid('store-looks-down', '^src/store/', { path: '^src/', pathNot: '^src/(store|system|domain)/' }),
    forbid('system-looks-down', '^src/system/', { path: '^src/', pathNot: '^src/(system|domain)/' }),
    forbid('domain-looks-down', '^src/domain/', { path: '^src/', pathNot: '^src/domain/' }),
    forbid('schemas-stand-alone', '^schemas/', { path: '^src/' }),
    // A list of what is allowed, so that an I/O module cannot be forgotten.
    forbid('domain-does-no-io', PURE, {
      dependencyTypes: ['core'],
      pathNot: '^(node:)?(buffer|crypto|path|url|util)$',
    }),
    forbid('no-cycles', '^(src|schemas)/', { circular: true }),
    { ...forbid('no-cycles-between-app-folders', '^src/app/', { circular: true }), scope: 'folder' },
    forbid('imports-resolve', '^(src|schemas)/', { couldNotResolve: true }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  },
};
