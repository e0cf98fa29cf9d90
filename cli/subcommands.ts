interface Subcommand {
  summary: string;
  /** Loads its own code, so that no command pays for another's. Returns the exit status. */
  run(args: string[]): Promise<number>;
}

export const SUBCOMMANDS = new Map<string, Subcommand>([
  [
    'agents',
    {
      summary: 'Add, list and remove agent tokens',
      run: async (args) => (await import('./agents.ts')).runAgents(args),
    },
  ],
  [
    'verify',
    {
      summary: 'Verify Chio proof bundles',
      run: async (args) => (await import('./verify.ts')).runVerify(args),
    },
  ],
  [
    'mint',
    {
      summary: 'Write sample bundles',
      run: async (args) => (await import('./mint.ts')).runMint(args),
    },
  ],
]);
