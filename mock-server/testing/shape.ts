/** Objects whose keys are data, such as ids and tool names. */
const KEYED_BY_DATA = /\.(worktrees|toolCounts)$/;

/** Values that belong to an agent and not to the server. */
const FREE_FORM = /\.(input|toolInput|toolResponse|raw|payload|metadata)$/;

const kindOf = (value: unknown) => (Array.isArray(value) ? 'array' : typeof value);

/**
 * How `ours` departs from a reference reply in keys and types. Null fits any type, and each of our
 * rows must be like one of the reference's. A list that the reference fills may not be empty.
 */
export function shapeDifferences(ours, reference, path = ''): string[] {
  if (ours === null || reference === null) return [];
  if (path !== '' && FREE_FORM.test(path)) return [];
  if (kindOf(ours) !== kindOf(reference)) {
    return [`${path} is ${kindOf(ours)}, not ${kindOf(reference)}`];
  }

  if (KEYED_BY_DATA.test(path)) {
    const rows = Object.values(ours);
    return rows.length === 0 ? [] : shapeDifferences(rows, Object.values(reference), `${path}.*`);
  }

  if (Array.isArray(reference)) {
    if (reference.length === 0) return [];
    if (ours.length === 0 && !/\.(tools|depends|spark)$/.test(path)) return [`${path} is empty`];

    return ours.flatMap((row) => {
      const attempts = reference.map((model) => shapeDifferences(row, model, `${path}[]`));
      return attempts.reduce((best, next) => (next.length < best.length ? next : best));
    });
  }

  if (typeof reference !== 'object') return [];

  const keys = new Set([...Object.keys(ours), ...Object.keys(reference)]);
  return [...keys].flatMap((key) => {
    if (!(key in ours)) return [`${path}.${key} is missing`];
    if (!(key in reference)) return [`${path}.${key} is extra`];
    return shapeDifferences(ours[key], reference[key], `${path}.${key}`);
  });
}
