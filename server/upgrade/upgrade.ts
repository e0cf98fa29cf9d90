import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Backends } from '../backends.ts';
import type { StoreDeps } from '../decisions/scope.ts';
import { errorMessage } from '../userError.ts';
import { answerSteps, readAnswers } from './answers.ts';
import { importOnce, type Step } from './importOnce.ts';
import { journalSteps } from './journal.ts';
import { readJournal } from './journalFile.ts';

const JOURNAL = /^journal-.+\.jsonl$/;

/** Oldest first. */
const ANSWER_LOGS = ['answers.1.jsonl', 'answers.jsonl'];

/** Moves the files of earlier versions into the database. One that cannot be moved is left as it is. */
export async function importOldFiles(
  dataDir: string,
  backends: Backends,
  deps: StoreDeps,
  log: (line: string) => void,
): Promise<void> {
  // A server on PostgreSQL needs no data folder.
  if (backends.demo || !existsSync(dataDir)) return;

  const names = await readdir(dataDir);

  async function importFile(
    name: string,
    read: (lines: string[]) => { steps: Step[]; unreadable: number },
  ): Promise<void> {
    const file = join(dataDir, name);
    let lost = '';

    try {
      const wasThere = await importOnce(file, deps, (lines) => {
        const { steps, unreadable } = read(lines);
        if (unreadable > 0) lost = ` Lines that could not be read: ${unreadable}.`;

        return steps;
      });

      // What a crash left of a rewrite. It repeats the file.
      await rm(`${file}.draft`, { force: true });
      if (wasThere) log(`Moved ${file} into the database.${lost}`);
    } catch (error) {
      log(`Left ${file} as it is: ${errorMessage(error).replace(/\.$/, '')}.`);
    }
  }

  for (const name of names.filter((each) => JOURNAL.test(each))) {
    await importFile(name, (lines) => {
      const journal = readJournal(name, lines, backends.bus?.name);
      return { steps: journalSteps(journal, deps), unreadable: journal.unreadable };
    });
  }

  // The answer log does not name its daemon, so it waits for a server that has one.
  if (backends.swarmd === undefined) return;

  for (const name of ANSWER_LOGS) {
    await importFile(name, (lines) => {
      const answers = readAnswers(lines);
      return { steps: answerSteps(answers, deps), unreadable: lines.length - answers.length };
    });
  }
}
