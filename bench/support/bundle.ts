import { fileURLToPath } from 'node:url';
import { build } from 'vite';

const scripts = new Map<string, Promise<string>>();

/** A file of `bench/inBrowser/`, with all that it imports, as one script. */
export function bundle(name: string): Promise<string> {
  const script = scripts.get(name) ?? buildScript(name);
  scripts.set(name, script);

  return script;
}

async function buildScript(name: string): Promise<string> {
  const entry = fileURLToPath(new URL(`../inBrowser/${name}`, import.meta.url));
  const built = await build({
    configFile: false,
    logLevel: 'silent',
    build: { write: false, target: 'es2023', lib: { entry, formats: ['iife'], name: 'bench' } },
  });

  const [result] = [built].flat();
  if (!result || !('output' in result)) throw new Error(`${name} was not built.`);

  return result.output[0].code;
}
