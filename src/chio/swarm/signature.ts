import { signedByWitness } from './context.ts';

/** It names an issuer and holds a signature, which is a trusted witness's. */
export const isSigned: typeof signedByWitness = (at, context, naming): void => {
  at.filled('issuer', `swarm ${naming.label} issuer`);
  at.filled('signature', `swarm ${naming.label} signature`);
  signedByWitness(at, context, naming);
};
