import { isUtf8 } from 'node:buffer';
import * as fs from 'node:fs';
import { dirname, resolve } from 'node:path';
import { errorCode, errorMessage, UserError } from '../../server/userError.ts';
import { UnreadableSettings } from './settingsText.ts';

/** A settings file's text, or null if there is no such file. */
export function readSettings(path: string): string | null {
  try {
    const bytes = fs.readFileSync(path);
    if (isUtf8(bytes)) return bytes.toString();
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return null;
    throw new UnreadableSettings(`it cannot be read (${errorMessage(error)})`);
  }

  throw new UnreadableSettings('it is not saved as UTF-8');
}

/** Replaces the file in one step, or with null deletes it. A link to it stays a link. */
export function writeSettings(path: string, text: string | null): void {
  try {
    const target = targetOf(path);

    if (text === null) fs.rmSync(target);
    else replaceFile(target, text);
  } catch (error) {
    throw new UserError(`Cannot write ${path}: ${errorMessage(error)}`, 1);
  }
}

function replaceFile(target: string, text: string): void {
  const draft = `${target}.${process.pid}.part`;
  const old = fs.statSync(target, { throwIfNoEntry: false });

  // A rename would replace a file that its owner has made read-only.
  if (old) fs.accessSync(target, fs.constants.W_OK);
  fs.mkdirSync(dirname(target), { recursive: true });

  try {
    fs.writeFileSync(draft, text, { mode: 0o600, flush: true });

    if (old) {
      fs.chmodSync(draft, old.mode);
      fs.chownSync(draft, old.uid, old.gid);
    }

    fs.renameSync(draft, target);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/** Follows links, also to a file that is not there yet. */
function targetOf(path: string): string {
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return targetOf(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path)));
}
