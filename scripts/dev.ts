import { createServer } from 'vite';
import { parseFlags } from '../cli/flags.ts';
import { startDemo } from '../mock-server/index.ts';
import { serve } from '../server/serve.ts';
import { readConfigFile } from '../server/settings/configFile.ts';
import { resolveOptions } from '../server/settings/options.ts';

// Vite serves the page with hot reload, and passes the rest to the real server and its demo.
// Any of the command's source flags may follow `npm run dev --`.

const args = process.argv.slice(2);
const { flags, configFile } = parseFlags(args.length > 0 ? args : ['--demo']);
const file = configFile ? await readConfigFile(configFile) : {};
const options = resolveOptions({ ...flags, port: 0, base: '/' }, file, process.env);
const server = await serve(options, { env: process.env, log: console.log, startDemo });

const target = { target: server.localUrl, ws: true };
const proxy = {
  '/config.json': target,
  '/proxy/': target,
  '/v1/': target,
  '^/swarm($|\\?)': target,
};
const vite = await createServer({ server: { port: flags.port, proxy } });

await vite.listen();
vite.printUrls();

const { search } = new URL(server.url);
if (search) console.log(`First open ${vite.resolvedUrls?.local[0]}config.json${search}`);
