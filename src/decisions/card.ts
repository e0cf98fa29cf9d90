import * as v from 'valibot';

/* A request as a person reads it, in the form in which a record stores it. */

const textOrNull = v.nullable(v.string());
const texts = v.array(v.string());

const factSchema = v.object({
  label: v.string(),
  value: v.string(),
  mono: v.optional(v.boolean()),
  warning: v.optional(v.string()),
});

const exhibitSchema = v.variant('kind', [
  v.object({
    kind: v.picklist(['command', 'text', 'json', 'patch']),
    label: v.string(),
    text: v.string(),
    clipped: v.boolean(),
  }),
  v.object({ kind: v.literal('diff'), path: v.string(), before: v.string(), after: v.string() }),
]);

export const checkSchema = v.object({
  label: v.string(),
  result: v.picklist(['pass', 'fail', 'unknown']),
  binding: v.boolean(),
});

const questionSchema = v.object({
  question: v.string(),
  header: textOrNull,
  multiple: v.boolean(),
  options: v.array(v.object({ label: v.string(), description: textOrNull })),
});

export const cardSchema = v.object({
  title: v.string(),
  asker: v.object({ name: v.string(), agentKey: v.optional(v.string()) }),
  askerDirectory: v.nullable(v.picklist(['linked', 'name-match', 'needs-agent', 'unknown'])),
  parents: texts,
  facts: v.array(factSchema),
  exhibits: v.array(exhibitSchema),
  criteria: texts,
  checks: v.array(checkSchema),
  productionTarget: textOrNull,
  proofClaim: v.nullable(
    v.object({ graphId: v.string(), graphSha256: v.string(), archiveBase64: textOrNull }),
  ),
  form: v.array(questionSchema),
  suggestions: texts,
});

export const proofEvidenceSchema = v.object({
  verdict: v.picklist(['verified', 'rejected', 'incomplete']),
  matchesClaim: v.boolean(),
  graphId: textOrNull,
  graphSha256: textOrNull,
  fitForProduction: v.boolean(),
});
