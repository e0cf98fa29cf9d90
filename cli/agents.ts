import { type AgentEntry, AgentTokens, newAgentSchema } from '../server/agents/tokens.ts';
import { parseInput } from '../server/parseInput.ts';
import { BY_COMMAND } from '../server/people/changes.ts';
import { UserError } from '../server/userError.ts';
import { type AdminContext, administer, withAdminFlags } from './admin.ts';
import { createCommand, toOption } from './arguments.ts';

export async function runAgents(args: string[]): Promise<number> {
  const command = withAdminFlags(createCommand('swarmdeck agents', [])).description(
    'Manage the tokens with which agents sign in. This works while the server runs.',
  );

  function withTokens(
    work: (tokens: AgentTokens, print: AdminContext['print']) => Promise<void>,
  ): Promise<void> {
    return administer(command, ({ database, secret, print }) =>
      work(new AgentTokens(database, secret), print),
    );
  }

  command
    .command('add <name>')
    .description('Make a token and print it, once')
    .addOption(toOption({ usage: '--owner <person>', help: 'On whose behalf the agent asks' }))
    .action((name: string, { owner }: { owner?: string }) =>
      withTokens(async (tokens, print) => {
        const added = await tokens.add(parseInput(newAgentSchema, { name, owner }), BY_COMMAND);
        print(added, `The token of ${name}. It is shown only now.\nSWARMDECK_TOKEN=${added.token}`);
      }),
    );

  command
    .command('list')
    .description('List the agents that have a token')
    .action(() =>
      withTokens(async (tokens, print) => {
        const agents = await tokens.list();
        print(agents, asTable(agents));
      }),
    );

  command
    .command('remove <name>')
    .description('Remove a token, and cut its connections')
    .action((name: string) =>
      withTokens(async (tokens, print) => {
        await tokens.remove(name, BY_COMMAND);
        print({ name, removed: true }, `Removed the token of ${name}.`);
      }),
    );

  if (args.length === 0)
    throw new UserError('Say add, list or remove. See swarmdeck agents --help.');

  await command.parseAsync(args, { from: 'user' });
  return 0;
}

function asTable(agents: AgentEntry[]): string {
  if (agents.length === 0)
    return 'No agent has a token. Make one with: swarmdeck agents add <name>';

  const width = Math.max(...agents.map(({ name }) => name.length));

  return agents
    .map(({ name, owner, createdAt }) => {
      const ownership = owner === null ? '' : `, owned by ${owner}`;
      return `${name.padEnd(width)}  added ${createdAt.slice(0, 10)}${ownership}`;
    })
    .join('\n');
}
