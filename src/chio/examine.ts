import type { Contents } from './intake/findBundles.ts';
import { type BundleOutline, readOutline } from './outline.ts';
import type { Verdict } from './verdict.ts';
import { type Verification, type VerifyOptions, verifyBundle } from './verify.ts';

export interface Examination extends BundleOutline {
  verdict: Verdict;
}

/** What intake could not open is rejected like any other bundle. */
export async function verdictOn(contents: Contents, options: VerifyOptions): Promise<Verification> {
  if ('files' in contents) return verifyBundle(contents.files, options);

  const { refusal } = contents;
  return { verdict: { verdict: 'rejected', profile: null, refusal }, swarm: null };
}

/** The verdict, and as much of the bundle as could be read for display. */
export async function examine(contents: Contents, options: VerifyOptions): Promise<Examination> {
  const { verdict, swarm } = await verdictOn(contents, options);
  const files = 'files' in contents ? contents.files : new Map();

  return { verdict, ...readOutline(files, swarm, verdict.profile) };
}
