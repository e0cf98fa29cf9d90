import { type Evidence, evidenceOf } from './names.ts';

/** Where a word of a command puts a secret. */
export interface SecretArgument {
  /** Its offset in this word, or that it is the next word. */
  at: number | 'next';
  evidence: Evidence;
  /** What comes first and is not secret, such as `user:`. Without it there is no secret. */
  prefix?: RegExp;
}

interface Rule {
  /** Programs or subcommands, any of which gives the flags their meaning. */
  after: string;
  flags: string;
  /** The flag alone asks for the password, and the next word is something else. */
  attachedOnly?: boolean;
  prefix?: RegExp;
}

const RULES: Rule[] = [
  {
    after: 'mysql mysqldump mysqladmin mysqlimport mariadb mariadb-dump 7z 7za',
    flags: '-p',
    attachedOnly: true,
  },
  { after: 'sshpass login mongo mongosh mongodump mongorestore cqlsh', flags: '-p' },
  { after: 'sqlcmd bcp zip unzip mosquitto_pub mosquitto_sub ipmitool', flags: '-P' },
  { after: 'redis-cli valkey-cli', flags: '-a --pass' },
  { after: 'ldapsearch ldapadd ldapmodify ldapdelete', flags: '-w' },
  { after: 'ssh-keygen', flags: '-N -P' },
  { after: 'openssl', flags: '-k' },
  { after: 'openssl', flags: '-pass -passin -passout', prefix: /pass:/y },
  {
    after: 'curl',
    flags: '-u -U -su -sSu -fsSLu -sku --user --proxy-user',
    prefix: /[^\s:"']{0,200}:/y,
  },
  { after: 'curl', flags: '-b --cookie', prefix: /[\w.-]{1,80}=/y },
  { after: 'http https xh', flags: '-a --auth', prefix: /[^\s:"']{0,200}:/y },
  { after: 'lftp', flags: '-u', prefix: /[^\s,"']{0,200},/y },
  { after: 'smbclient', flags: '-U', prefix: /[^\s%"']{0,200}%/y },
  { after: 'secret put-parameter', flags: '--body --value' },
  { after: 'secret', flags: '-b' },
  { after: 'identified IDENTIFIED', flags: 'by BY' },
];

/** Commands that take a password by position: how many plain words come before it. */
const POSITIONS = new Map([
  ['add_user', 1],
  ['change_password', 1],
  ['htpasswd', 2],
  ['ConvertTo-SecureString', 0],
]);

const RULES_AFTER = new Map<string, Rule[]>();

for (const rule of RULES) {
  for (const word of rule.after.split(' ')) {
    RULES_AFTER.set(word, [...(RULES_AFTER.get(word) ?? []), rule]);
  }
}

/** Before a colon, `http` begins an address and names no program. Nor does a time that ends in 7Z. */
export const PROGRAM_HINT = String.raw`(?:${[...RULES_AFTER.keys(), ...POSITIONS.keys()]
  .filter((word) => word !== 'secret')
  .join('|')})\b(?!:\/\/)(?<!\d7z)`;

/** What the earlier words of a command say about the next ones. */
export interface Command {
  readonly rules: readonly Rule[];
  /** Plain words that are still to come before a password. */
  readonly wordsToPassword?: number;
}

export const NEW_COMMAND: Command = { rules: [] };

/** These have a `-p` or `-P` of their own, whatever came before them. */
const OTHER_PROGRAM = /^(?:ssh|scp|sftp|rsync|mkdir)$/;

/** A published port, or a test of `find`. */
const NOT_A_PASSWORD = /^-p(?:[\d.:]+:\d+|rint0?|erm|ath|rune)$/;

/** Takes one more word of a command, whether it is from a line of text or a list of arguments. */
export function readWord(command: Command, word: string): [Command, SecretArgument | null] {
  const program = word.replace(/^.*bin\//, '');
  const rules = RULES_AFTER.get(program);
  const secret = flagOfProgram(command, word) ?? flagByName(word);

  if (secret) return [command, secret];
  if (rules) return [{ rules: [...new Set([...command.rules, ...rules])] }, null];
  if (OTHER_PROGRAM.test(program)) return [NEW_COMMAND, null];
  if (POSITIONS.get(program) === 0) return [NEW_COMMAND, { at: 'next', evidence: 'password' }];
  if (POSITIONS.has(program)) return [{ rules: [], wordsToPassword: POSITIONS.get(program) }, null];
  if (command.wordsToPassword === undefined || word.startsWith('-')) return [command, null];

  return command.wordsToPassword > 1
    ? [{ rules: [], wordsToPassword: command.wordsToPassword - 1 }, null]
    : [NEW_COMMAND, { at: 'next', evidence: 'password' }];
}

function flagOfProgram({ rules }: Command, word: string): SecretArgument | null {
  if (NOT_A_PASSWORD.test(word)) return null;

  for (const { flags, attachedOnly, prefix } of rules) {
    for (const flag of flags.split(' ')) {
      const attached = /^-.$/.test(flag) ? flag : `${flag}=`;

      if (word === flag && !attachedOnly) return { at: 'next', evidence: 'password', prefix };
      if (word.startsWith(attached)) return { at: attached.length, evidence: 'password', prefix };
    }
  }

  return null;
}

/** `--password`, `--api-key`. With `=`, a flag is read like any other name with a value. */
function flagByName(word: string): SecretArgument | null {
  const evidence = /^--?[a-z][\w-]+$/i.test(word) ? evidenceOf(word) : null;

  // Tools take the name of a key's file after `--private-key`.
  return evidence && { at: 'next', evidence: word.endsWith('private-key') ? 'likely' : evidence };
}

/** Whether the word after a flag can be its value, and not another flag or a published port. */
export function canFollowFlag(word: string): boolean {
  return !/^(?:--?[a-z][a-z-]*(?:=|$)|[\d.:]+:\d+$)/i.test(word);
}
