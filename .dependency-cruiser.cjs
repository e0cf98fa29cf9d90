/** Who may import whom. docs/architecture.md gives the reasons. */

const OWN_CODE = '^(src|server|sdk|cli|mock-server)/';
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
const protocol = '^src/protocol/';
const decisions = '^src/decisions/';
const sessions = '^src/sessions/';
const engine = '^src/engine/';
const store = '^src/store/';
const ui = '^src/ui/';
const chio = '^src/chio/';
const featureIndex = '^src/features/[^/]+/index\\.ts$';
const server = '^server/';
const sdk = '^sdk/';
const mockServer = '^mock-server/';

/** What any part of the page but `ui/` may import. None of it does I/O. */
const pure = [model, protocol, decisions, sessions, '^src/sources/didactyl/nostr/'];

module.exports = {
  forbidden: [
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    { name: 'resolvable', severity: 'error', from: {}, to: { couldNotResolve: true } },
    only('protocol', protocol, []),
    only('model', model, []),
    only('decisions', decisions, [model, protocol]),
    only('sessions', sessions, [model, protocol]),
    only('source', '^src/sources/([^/]+)/', [
      model,
      protocol,
      decisions,
      sessions,
      '^src/sources/kit/',
    ]),
    only('source-list', '^src/sources/config\\.ts$', [model, '^src/sources/[^/]+/config\\.ts$']),
    only('chio', chio, []),
    only('engine', engine, [...pure, sources]),
    only('store', store, [
      ...pure,
      '^src/engine/client\\.ts$',
      '^src/sources/(config\\.ts$|[^/]+/rest/)',
    ]),
    only('ui', ui, ['^src/protocol/mask/marks\\.ts$']),
    only('feature', '^src/features/([^/]+)/', [...pure, store, ui, chio, featureIndex]),
    only('app', '^src/app/', [...pure, featureIndex, store, ui]),
    only('server', server, [protocol, model, decisions, sessions, sources, chio, engine]),
    only('sdk', sdk, [protocol]),
    only('cli', '^cli/', [server, sdk, protocol, chio, mockServer]),
    only('mock-server', mockServer, [sdk, chio]),
    {
      name: 'no-react-below-the-store',
      severity: 'error',
      from: { path: '^(src/(protocol|model|decisions|sources|chio|engine)|server|sdk|cli)/' },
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
