import type { Daemon } from '../../daemon/index.ts';
import { MINUTE, type Scene, SECOND } from '../scene.ts';
import { askAboutRetention, runRiskyTasks, upgradeDependencies } from './asks.ts';
import { CHECKOUT_DESK, REFUNDS_DESK } from './jobs.ts';
import { workAtDesk } from './work.ts';

const MAX_OPEN_INCIDENTS = 6;

/** Stands for a colleague who clears the incidents of asks that are long over. */
function clearOldIncidents(daemon: Daemon): void {
  const open = daemon.openIncidents();
  const excess = Math.max(0, open.length - MAX_OPEN_INCIDENTS);
  const oldAsks = open.filter(({ action }) => action === 'ask').slice(0, excess);

  for (const { seq } of oldAsks) daemon.project().acknowledge(seq);
}

/** Sets the daemon's coding agents to work. */
export function playDaemon(stage: Scene, daemon: Daemon, isNewest: boolean): void {
  stage.play((scene) => runRiskyTasks(scene, daemon));
  stage.play((scene) => workAtDesk(scene, daemon, CHECKOUT_DESK));
  stage.play((scene) => workAtDesk(scene, daemon, REFUNDS_DESK));
  stage.play((scene) => scene.repeat(30 * SECOND, () => clearOldIncidents(daemon)));

  stage.play(async (scene) => {
    await scene.wait(MINUTE);
    await upgradeDependencies(scene, daemon, isNewest);
  });

  if (!isNewest) return;

  stage.play(async (scene) => {
    await scene.wait(5 * MINUTE);
    await askAboutRetention(scene, daemon);
  });
}
