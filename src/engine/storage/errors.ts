import { messageOf } from '../../model/action.ts';

/** Tells the user why the journal could not be stored, and what to do about it. */
export function describeStorageError(error: unknown): string {
  return `${causeOf(error)} The console carries on, but a reload will forget what it has seen.`;
}

function causeOf(error: unknown): string {
  switch (error instanceof DOMException && error.name) {
    case 'QuotaExceededError':
      return "The browser's storage for this site is full. Free some disk space or shorten retention.";
    case 'VersionError':
      return "A newer Swarmdeck wrote this browser's journal, so it is left alone. Reload, or upgrade.";
    default:
      return `The browser refused to store the journal (${messageOf(error)}). Allow site data here.`;
  }
}
