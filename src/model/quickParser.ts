import * as v from 'valibot';

type Check = (value: unknown) => boolean;

/** The parts of valibot's schemas that a check is made from. Each type has its own few. */
interface Schema extends v.GenericSchema {
  pipe?: readonly { kind: string }[];
  default?: unknown;
  literal?: unknown;
  wrapped?: Schema;
  item?: Schema;
  entries?: Record<string, Schema>;
  options?: readonly unknown[];
  getter?: (input: unknown) => Schema;
}

const checks = new WeakMap<Schema, Check>();

/**
 * Gives what `v.parse` would, or undefined. Parsing copies every object, and a reload parses 50,000
 * entries of our own writing. So a value that would come out unchanged is only checked.
 */
export function quickParser<Output>(
  schema: v.GenericSchema<unknown, Output>,
): (value: unknown) => Output | undefined {
  const check = checkFor(schema);
  const isUnchanged = (value: unknown): value is Output => check(value);

  return (value) => {
    if (isUnchanged(value)) return value;

    const parsed = v.safeParse(schema, value);
    return parsed.success ? parsed.output : undefined;
  };
}

function checkFor(schema: Schema): Check {
  let check = checks.get(schema);

  if (check === undefined) {
    check = createCheck(schema);
    checks.set(schema, check);
  }

  return check;
}

/** A check may always say no, which leaves the value to valibot. */
function createCheck(schema: Schema): Check {
  const { type, pipe, wrapped, item, entries, options, getter } = schema;

  if (pipe) {
    const isPlain = type === 'string' || type === 'number';
    const onlyTests = pipe.slice(1).every(({ kind }) => kind === 'validation');

    return (value) => isPlain && onlyTests && v.is(schema, value);
  }

  if (type === 'unknown') return () => true;
  if (type === 'string') return (value) => typeof value === 'string';
  if (type === 'boolean') return (value) => typeof value === 'boolean';
  if (type === 'number') return (value) => typeof value === 'number' && !Number.isNaN(value);
  if (type === 'literal') return (value) => value === schema.literal;
  if (type === 'picklist' && options) return (value) => options.includes(value);
  if (type === 'lazy' && getter) return (value) => checkFor(getter(value))(value);
  if (type === 'object' && entries) return objectCheck(entries);

  const part = wrapped ?? item;
  const inner = part ? checkFor(part) : () => false;

  if (schema.default !== undefined)
    return (value) => value !== undefined && value !== null && inner(value);
  if (type === 'optional') return (value) => value === undefined || inner(value);
  if (type === 'nullable') return (value) => value === null || inner(value);
  if (type === 'non_optional') return (value) => value !== undefined && inner(value);
  if (type === 'array') return (value) => Array.isArray(value) && value.every(inner);

  return () => false;
}

function objectCheck(entries: Record<string, Schema>): Check {
  const fields = new Map(
    Object.entries(entries).map(([name, schema]) => {
      const mayBeAbsent =
        schema.type === 'optional' && schema.default === undefined && !('fallback' in schema);
      return [name, { check: checkFor(schema), required: Number(!mayBeAbsent) }];
    }),
  );

  const required = [...fields.values()].reduce((sum, field) => sum + field.required, 0);

  return (value) => {
    if (!isRecord(value)) return false;

    let found = 0;

    for (const name in value) {
      const field = fields.get(name);
      if (field === undefined || !field.check(value[name])) return false;

      found += field.required;
    }

    return found === required;
  };
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
