import { gzipSync } from 'node:zlib';
import { packTar } from 'modern-tar';
import { UserError } from '../../server/userError.ts';
import { examine } from '../../src/chio/examine.ts';
import { findBundles } from '../../src/chio/intake/findBundles.ts';
import { trustFrom } from '../../src/chio/keys.ts';
import { filesAt } from '../verify/files.ts';

/** The `proofBundle` of a request. Whether the proof holds is for the server and the approver to find. */
export async function proofBundleAt(path: string): Promise<object> {
  const [bundle, ...others] = await findBundles(filesAt(path).files);

  if (bundle === undefined || others.length > 0) {
    throw new UserError(`--proof: ${path} holds several bundles. Name one.`);
  }

  // A bundle's graph is read whoever signed it, so no key has to be trusted here.
  const { swarm, graphSha256 } = await examine(bundle, {
    ...trustFrom(() => []),
    nowMs: Date.now(),
  });

  if (!('files' in bundle) || swarm.graph === undefined || graphSha256 === null) {
    throw new UserError(`--proof: ${path} is not a readable bundle. swarmdeck verify says why.`);
  }

  // With a fixed time, the same bundle makes the same request.
  const entries = [...bundle.files].map(([name, body]) => ({
    header: { name, size: body.length, mtime: new Date(0) },
    body,
  }));

  return {
    graphId: swarm.graph.record.graphId,
    graphSha256,
    archiveBase64: gzipSync(await packTar(entries)).toString('base64'),
  };
}
