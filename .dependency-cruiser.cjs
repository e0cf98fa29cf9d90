/** Who may import whom. docs/architecture.md gives the reasons. */

const OWN_CODE = '^(src|cli|mock-server)/';
const TEST_CODE = '\\.test\\.tsx?$|/testing/';

/** `folder` may import itself, libraries, and the paths in `allowed`. */
function only(name, folder, allowed) {
  return {
    name: `${name}-imports`,
    severity: 'error',
    from: { path: folder, pathNot: TEST_CODE },
    to: { path: OWN_CODE, pathNot: [folder.replace('([^/]+)', '$1'), ...allowed] },
  };
}

const model = '^src/model/';
const sources = '^src/sources/';
const journal = '^src/journal/';
const store = '^src/store/';
const ui = '^src/ui/';
const chio = '^src/chio/';
const featureIndex = '^src/features/[^/]+/index\\.ts$';

module.exports = {
  forbidden: [
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    { name: 'resolvable', severity: 'error', from: {}, to: { couldNotResolve: true } },
    only('model', model, []),
    only('source', '^src/sources/([^/]+)/', [model]),
    only('chio', chio, []),
    only('journal', journal, [model]),
    only('engine', '^src/engine/', [sources, journal, model]),
    only('store', store, ['^src/engine/client\\.ts$', '^src/sources/[^/]+/rest/', model]),
    only('ui', ui, []),
    only('feature', '^src/features/([^/]+)/', [store, ui, model, chio, featureIndex]),
    only('app', '^src/app/', [featureIndex, store, ui, model]),
    only('cli', '^cli/', [sources, journal, model, chio, '^mock-server/']),
    only('mock-server', '^mock-server/', [chio]),
    {
      name: 'no-react-below-the-store',
      severity: 'error',
      from: { path: '^src/(model|sources|chio|journal|engine)/' },
      to: { path: 'node_modules/react' },
    },
    {
      name: 'no-test-code-in-the-product',
      severity: 'error',
      from: { pathNot: TEST_CODE },
      to: { path: TEST_CODE, pathNot: 'node_modules' },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default', 'types'],
    },
  },
};
