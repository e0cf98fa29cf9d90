/** How a manifest's paths are opened, and how its references to files are checked. */

import { digestOf } from '../crypto/digest.ts';
import { alteredFile } from '../envelope/fileDigest.ts';
import type { BundleFile, BundleFiles } from '../envelope/layout.ts';
import type { Inspection } from '../inspection.ts';
import { isObject, type JsonObject } from '../json.ts';
import { type Field, readJson, recordFrom } from '../records/fields.ts';
import {
  displayReportShape,
  EXPORT_SCHEMAS,
  isBundlePath,
  type Manifest,
  type Ref,
  trustRootsShape,
} from '../records/manifest.ts';
import { Refused } from '../refusal.ts';
import type { Run } from '../run.ts';

/** What the manifest's rules share. */
export interface ExportContext {
  files: BundleFiles;
  manifest: Inspection<Manifest>;
  run: Run;
}

export interface ReferencedFile extends BundleFile {
  json: JsonObject;
}

const SHAPES = new Map<string, Field<unknown>>([
  [EXPORT_SCHEMAS.trustRoots, trustRootsShape],
  [EXPORT_SCHEMAS.displayReport, displayReportShape],
]);

/** Chio also validates files of these schemas, and this verifier does not. */
const OTHER_SCHEMAS = [
  'chio.proof.first-run.capability-proof.v1',
  'chio.proof.first-run.guard-report.v1',
  'chio.proof.first-run.command-log.v1',
  'chio.proof.docker-quickstart-evidence.v1',
  'chio.proof.release-truth.v1',
  'chio.proof-room.receipt-evidence.v1',
  'chio.request.digest.v1',
  'chio.response.digest.v1',
  'chio.runtime.terminal-receipt.v1',
  'chio.runtime.trusted-time-proof.v1',
];

export function openFile({ files }: ExportContext, path: string): BundleFile {
  const detail = { artifact: path };
  if (!isSafePath(path)) {
    throw new Refused('malformed', `proof-room.artifact.unsafe-path: ${path}`, detail);
  }

  const bytes = files.get(path);
  if (bytes) return { path, bytes };
  throw new Refused('missing', `proof-room.artifact.unreadable: ${path}: no such file`, detail);
}

function isSafePath(path: string): boolean {
  try {
    return [path, decodeURIComponent(path)].every(
      (spelling) => isBundlePath(spelling) && !/\p{Cc}/u.test(spelling),
    );
  } catch {
    // Its percent-encoding is malformed, or is not UTF-8.
    return false;
  }
}

/** The file that `ref` names, once its digest and schema hold. `label` names it in sentences. */
export function checkRef(
  context: ExportContext,
  ref: Inspection<Ref>,
  label: string,
  requiredSchema?: string,
): ReferencedFile {
  const { path, sha256, schema } = ref.record;

  if (requiredSchema !== undefined) {
    const sentence = `proof-room.schema-mismatch: ${label} expected ${requiredSchema}`;
    ref.equals('schema', requiredSchema, sentence, 'malformed');
  }

  const file = openFile(context, path);
  hasDigest(file, sha256, label);
  const json = readWithSchema(file, schema, label);

  const shape = SHAPES.get(schema);
  if (shape) validated(shape, { ...file, json }, label);
  if (OTHER_SCHEMAS.includes(schema)) context.run.leaveUnchecked('other-schemas');

  return { ...file, json };
}

export function validated<Fields>(
  shape: Field<Fields>,
  file: ReferencedFile,
  label: string,
): Fields {
  const source = { prefix: `proof-room.schema-violation: ${label}: `, artifact: file.path };
  return recordFrom(shape, file.json, source);
}

function hasDigest(file: BundleFile, expected: string, label: string): void {
  const actual = digestOf(file.bytes);
  if (actual === expected) return;

  const subject = label === 'verifier_report_ref' ? 'report' : 'artifact';
  const sentence = `proof-room.${subject}.hash-mismatch: ${label} expected ${expected} got ${actual}`;
  throw alteredFile(file, { expected, actual }, sentence);
}

function readWithSchema({ path, bytes }: BundleFile, expected: string, label: string): JsonObject {
  const detail = { artifact: path, field: 'schema' };
  const source = { prefix: `proof-room.artifact.invalid-json: ${label}: `, artifact: path };
  const json = readJson(bytes, source);

  if (!isObject(json) || typeof json.schema !== 'string') {
    const sentence = `proof-room.schema-missing: ${label} missing schema field`;
    throw new Refused('malformed', sentence, detail);
  }
  if (json.schema !== expected) {
    const sentence = `proof-room.schema-mismatch: ${label} expected ${expected} got ${json.schema}`;
    throw new Refused('inconsistent', sentence, { ...detail, expected, actual: json.schema });
  }
  return json;
}
