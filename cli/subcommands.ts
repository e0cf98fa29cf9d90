interface Subcommand {
  summary: string;
  /** Loads its own code, so that no command pays for another's. Returns the exit status. */
  run(args: string[]): Promise<number>;
}

export const SUBCOMMANDS = new Map<string, Subcommand>([
  [
    'ask',
    {
      summary: 'Ask for approval, and then run a command',
      run: async (args) => (await import('./ask.ts')).runAsk(args),
    },
  ],
  [
    'connect',
    {
      summary: 'Connect Claude Code or Codex to the console',
      run: async (args) => (await import('./connect.ts')).runConnect(args),
    },
  ],
  [
    'hook',
    {
      summary: 'Run by the hooks that connect adds',
      run: async (args) => (await import('./hook.ts')).runHook(args),
    },
  ],
  [
    'doctor',
    {
      summary: 'Check that agents can reach the console',
      run: async (args) => (await import('./doctor.ts')).runDoctor(args),
    },
  ],
  [
    'agents',
    {
      summary: 'Add, list and remove agent tokens',
      run: async (args) => (await import('./agents.ts')).runAgents(args),
    },
  ],
  [
    'people',
    {
      summary: 'Invite, list and remove people',
      run: async (args) => (await import('./people.ts')).runPeople(args),
    },
  ],
  [
    'open',
    {
      summary: 'Print a link that signs the owner in',
      run: async (args) => (await import('./open.ts')).runOpen(args),
    },
  ],
  [
    'audit',
    {
      summary: 'Export the audit trail, or check an export',
      run: async (args) => (await import('./audit.ts')).runAudit(args),
    },
  ],
  [
    'backup',
    {
      summary: "Copy a server's data to a new folder",
      run: async (args) => (await import('./backup.ts')).runBackup(args),
    },
  ],
  [
    'move',
    {
      summary: 'Move a data folder or a backup to PostgreSQL',
      run: async (args) => (await import('./move.ts')).runMove(args),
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
