import type { Project } from '../rest/state.ts';

/** The daemon's word for an event that belongs to no project. */
const NO_PROJECT = 'p_unknown';

export class Projects {
  readonly #byId = new Map<string, Project>();

  get(id: string): Project | undefined {
    return this.#byId.get(id);
  }

  all(): Project[] {
    return [...this.#byId.values()];
  }

  /** Some projects, such as those under the temp folder, are never listed. They go by their id. */
  nameOf(id: string | null): string | null {
    if (!id || id === NO_PROJECT) return null;
    return this.#byId.get(id)?.name || id;
  }

  put(project: Project): void {
    this.#byId.set(project.id, project);
  }

  clear(): void {
    this.#byId.clear();
  }
}
