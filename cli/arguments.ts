import { type ParseArgsConfig, parseArgs } from 'node:util';
import { errorMessage, UserError } from '../server/userError.ts';

type Flags = NonNullable<ParseArgsConfig['options']>;

type Parsed<Known extends Flags> = ReturnType<
  typeof parseArgs<{ args: string[]; options: Known; allowPositionals: true }>
>;

export function parseArguments<Known extends Flags>(
  command: string,
  args: string[],
  options: Known,
): Parsed<Known> {
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    // Node goes on to explain how to pass a positional argument that starts with a dash.
    const [fault] = errorMessage(error).split('. To specify', 1);
    throw new UserError(`${fault?.replace(/\.$/, '')}. See ${command} --help.`);
  }
}
