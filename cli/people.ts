import type { Command } from 'commander';
import * as v from 'valibot';
import { hostForUrl } from '../server/address.ts';
import { parseInput } from '../server/parseInput.ts';
import { approversFile } from '../server/passkeys/approversFile.ts';
import { BY_COMMAND, type Edit, PeopleChanges } from '../server/people/changes.ts';
import { lastConsoleUrl } from '../server/people/installation.ts';
import { INVITATION_MS, invite } from '../server/people/invitations.ts';
import {
  addPerson,
  changeRole,
  describePeople,
  namedPeople,
  newPersonSchema,
  removePerson,
  roleSchema,
} from '../server/people/people.ts';
import { UserError } from '../server/userError.ts';
import { type AdminContext, administer, withAdminFlags } from './admin.ts';
import { createCommand, toOption } from './arguments.ts';

type Entries = Awaited<ReturnType<typeof describePeople>>;

export async function runPeople(args: string[]): Promise<number> {
  const command = withAdminFlags(createCommand('swarmdeck people', [])).description(
    'Manage who may use the console. This works while the server runs.',
  );

  command
    .command('add <name>')
    .description('Add a person, and print a link that signs them in once')
    .addOption(toOption({ usage: '--role <role>', help: 'viewer, approver or admin' }))
    .action((name: string, { role }: { role?: string }) => {
      if (role === undefined) throw new UserError('Give --role viewer, approver or admin.');

      return printLink(command, async (edit) => {
        const person = parseInput(newPersonSchema, { name, role });

        await addPerson(edit, person);
        return person.name;
      });
    });

  command
    .command('link <name>')
    .description('Print a new link for someone who lost theirs, or their devices')
    .action((name: string) => printLink(command, async () => name));

  command
    .command('list')
    .description('List the people, with their roles and devices')
    .action(() =>
      administer(command, async ({ database: { sql }, print }) => {
        const people = await describePeople(sql, await namedPeople(sql));
        print(people, asTable(people));
      }),
    );

  command
    .command('role <name> <role>')
    .description('Make a person a viewer, an approver or an admin')
    .action((name: string, typed: string) =>
      administer(command, async (context) => {
        const { role } = parseInput(v.object({ role: roleSchema }), { role: typed });
        const person = await editPeople(context, (edit) => changeRole(edit, name, role));

        context.print(person, `${person.name} now has the role ${role}.`);
      }),
    );

  command
    .command('remove <name>')
    .description('Remove a person, and cut their connections')
    .action((typed: string) =>
      administer(command, async (context) => {
        const name = await editPeople(context, (edit) => removePerson(edit, typed));
        context.print({ name, removed: true }, `Removed ${name}.`);
      }),
    );

  command
    .command('approvers [names...]')
    .description('Print the public passkeys that swarmdeck ask --approvers checks')
    .addOption(
      toOption({ usage: '--env <name>', help: 'Whose policy to follow; default production' }),
    )
    .action((names: string[], { env = 'production' }: { env?: string }) =>
      administer(command, async ({ database, options }) => {
        const given = command.opts().config === undefined ? undefined : options.guardrails;
        const { file, notes } = await approversFile(database, { environment: env, names, given });

        for (const note of notes) console.error(note);
        console.log(JSON.stringify(file, null, 2));
      }),
    );

  if (args.length === 0) {
    throw new UserError(
      'Say add, link, list, role, remove or approvers. See swarmdeck people --help.',
    );
  }

  await command.parseAsync(args, { from: 'user' });
  return 0;
}

export function editPeople<Result>(
  { database, secret }: AdminContext,
  work: (edit: Edit) => Promise<Result>,
): Promise<Result> {
  return new PeopleChanges(database, secret).edit(BY_COMMAND, work);
}

/** The config's public address, else where a server last ran, else where one would. */
export async function consoleUrlFor({ options, database }: AdminContext): Promise<string> {
  const { publicUrl, host, port, base } = options;
  if (publicUrl) return new URL(base, publicUrl).href;

  return (await lastConsoleUrl(database)) ?? `http://${hostForUrl(host)}:${port}${base}`;
}

function printLink(command: Command, choose: (edit: Edit) => Promise<string>): Promise<void> {
  return administer(command, async (context) => {
    const terms = { consoleUrl: await consoleUrlFor(context), lastsMs: INVITATION_MS };

    const { name, link, expiresAt } = await editPeople(context, async (edit) =>
      invite(edit, await choose(edit), terms),
    );

    context.print(
      { name, link },
      `Send this link to ${name}. It works once, until ${expiresAt.slice(0, 16).replace('T', ' ')} UTC.\n${link}`,
    );
  });
}

function asTable(people: Entries): string {
  if (people.length === 0) {
    return 'Nobody has been added. Add someone with: swarmdeck people add <name> --role approver';
  }

  const width = Math.max(...people.map(({ name }) => name.length));

  return people
    .map(({ name, role, devices, passkeys, invitedUntil }) => {
      const invited = invitedUntil === null ? '' : ', has an unused link';
      return `${name.padEnd(width)}  ${role.padEnd(8)}  devices: ${devices.length}, passkeys: ${passkeys.length}${invited}`;
    })
    .join('\n');
}
