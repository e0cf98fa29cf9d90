import type { ConnectHelp } from '../../model/config.ts';
import { quotedIfNeeded } from '../../protocol/paths.ts';

export interface Way {
  title: string;
  note: string;
  code: string;
}

export function waysToConnect(help: Partial<ConnectHelp> = {}): Way[] {
  const { command = 'swarmdeck', packageFolder = '<the Swarmdeck folder>', dataDir } = help;

  const flag = dataDir === undefined ? '' : ` --data-dir ${quotedIfNeeded(dataDir)}`;
  const option = dataDir === undefined ? '' : `, dataDir: ${JSON.stringify(dataDir)}`;

  return [
    {
      title: 'Any command',
      note: 'A card appears here, and the command at the end runs only if you approve it.',
      code: `${command} ask${flag} --env staging --title "Ship 4.15" -- echo Shipped`,
    },
    {
      title: 'Claude Code',
      note: 'Its sessions and its requests for permission appear here. For Codex, write codex.',
      code: `${command} connect claude${flag}`,
    },
    {
      title: 'Your own code',
      note: `In your project, run npm install ${quotedIfNeeded(packageFolder)}. Save this as agent.mjs and run it with node.`,
      code: [
        "import { connect } from 'swarmdeck/agent';",
        '',
        `const agent = await connect({ name: 'shipper'${option} });`,
        "const answer = await agent.ask({ title: 'Ship 4.15' });",
        'console.log(answer.state, answer.approvers);',
        'await agent.close();',
      ].join('\n'),
    },
  ];
}
