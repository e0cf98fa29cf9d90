import type { Contents } from './intake/bundle.ts';
import { type BundleOutline, readOutline } from './outline.ts';
import { Run, type VerifyOptions } from './run.ts';
import { rejection, type Verification, verifyBundle } from './verify.ts';

export type Examination = Omit<Verification, 'swarm'> & BundleOutline;

/** What intake could not open is rejected like any other bundle. */
export async function verdictOn(contents: Contents, options: VerifyOptions): Promise<Verification> {
  if ('files' in contents) return verifyBundle(contents.files, options);
  return rejection(new Run(options), contents.refusal);
}

/** The verdict, and as much of the bundle as could be read for display. */
export async function examine(contents: Contents, options: VerifyOptions): Promise<Examination> {
  const verification = await verdictOn(contents, options);
  const files = 'files' in contents ? contents.files : new Map();

  return {
    ...verification,
    ...readOutline(files, verification.swarm, verification.verdict.profile),
  };
}
