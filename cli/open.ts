import { accessKeysOf } from '../server/db/storage.ts';
import { DEVICE_LINK_MS, invite } from '../server/people/invitations.ts';
import { isKeyOn } from '../server/people/people.ts';
import { type AdminContext, administer, withAdminFlags } from './admin.ts';
import { createCommand } from './arguments.ts';
import { consoleUrlFor, editPeople } from './people.ts';

export async function runOpen(args: string[]): Promise<number> {
  const command = withAdminFlags(createCommand('swarmdeck open', [])).description(
    'Print a link that signs the owner in.',
  );

  command.parse(args, { from: 'user' });

  await administer(command, async (context) => {
    const link = await ownerLink(context);
    context.print({ name: 'owner', link }, link);
  });

  return 0;
}

/** With the full key switched off, whoever can read the data folder still gets in, once. */
async function ownerLink(context: AdminContext): Promise<string> {
  const consoleUrl = await consoleUrlFor(context);

  if (await isKeyOn(context.database.sql, 'full')) {
    return `${consoleUrl}?key=${(await accessKeysOf(context, context.options.dataDir)).full}`;
  }

  const terms = { consoleUrl, lastsMs: DEVICE_LINK_MS };
  return (await editPeople(context, (edit) => invite(edit, 'owner', terms))).link;
}
