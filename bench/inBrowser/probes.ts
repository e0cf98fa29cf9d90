import { answered, expectAnswer, shown } from './answers.ts';
import { readJournal, startWorker, writeBusToPage, writeDaemonToPage } from './floors.ts';
import { stopWatchingFrames, watchFrames } from './frames.ts';
import { hide } from './hide.ts';
import { stopWatchingMarks, watchMarks } from './marks.ts';

/** Put into every page before its own scripts. Nothing here runs until it is called. */
const all = {
  answered,
  expectAnswer,
  hide,
  readJournal,
  shown,
  startWorker,
  stopWatchingFrames,
  stopWatchingMarks,
  watchFrames,
  watchMarks,
  writeBusToPage,
  writeDaemonToPage,
};

declare global {
  var probes: typeof all;
}

globalThis.probes = all;
