import type { Daemon } from '../../daemon/index.ts';
import { MINUTE, type Scene, SECOND } from '../scene.ts';
import { askAboutRetention, runRiskyTasks, upgradeDependencies } from './asks.ts';
import { CHECKOUT_TERMINAL, REFUNDS_TERMINAL } from './jobs.ts';
import { workInTerminal } from './work.ts';

const MAX_OPEN_INCIDENTS = 6;

/** Stands for a colleague who clears the incidents of asks that are long over. */
function clearOldIncidents(daemon: Daemon): void {
  const open = daemon.openIncidents();
  const excess = Math.max(0, open.length - MAX_OPEN_INCIDENTS);
  const oldAsks = open.filter(({ action }) => action === 'ask').slice(0, excess);

  for (const { seq } of oldAsks) daemon.project().acknowledge(seq);
}

/** Sets the daemon's coding agents to work. */
export function playDaemon(rootScene: Scene, daemon: Daemon, isNewest: boolean): void {
  rootScene.play((scene) => runRiskyTasks(scene, daemon));
  rootScene.play((scene) => workInTerminal(scene, daemon, CHECKOUT_TERMINAL));
  rootScene.play((scene) => workInTerminal(scene, daemon, REFUNDS_TERMINAL));
  rootScene.play((scene) => scene.repeat(30 * SECOND, () => clearOldIncidents(daemon)));

  rootScene.playAfter(MINUTE, (scene) => upgradeDependencies(scene, daemon, isNewest));
  if (isNewest) rootScene.playAfter(5 * MINUTE, (scene) => askAboutRetention(scene, daemon));
}
