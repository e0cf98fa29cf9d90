import { buildIfNeeded } from '../../scripts/lib/build.js';

/** Brings the build up to date before any test. `SKIP_BUILD=1` tests the one that is there. */
export default function setUp() {
  if (!process.env.SKIP_BUILD) buildIfNeeded();
}
