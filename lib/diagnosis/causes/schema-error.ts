import { applyManifestEdits } from '#lib/json/apply-edits.ts';
import { getNestedField } from '#lib/json/json.ts';
import { formatFieldPath } from '#lib/json/path.ts';
import { findDifferences } from '#lib/json/structural-diff.ts';
import { validateObject } from '#lib/kubernetes/validation/validate-object.ts';
import type { ObservedResource } from '#lib/model/observation.ts';
import { formatTruncatedList } from '#lib/utils/format.ts';
import type { Cause, Detection } from '../cause.ts';

const SCHEMA_ERROR_PATTERN =
  /not declared in schema|unknown field|cannot unmarshal|cannot convert|failed to create typed|error building typed value|unrecognized type|cannot be handled as/;
const FIELD_PATH_PATTERN = /(\S+): (?:field not declared|expected )|unknown field "([^"]+)"|struct field (\S+)/;

export const schemaError: Cause = {
  id: 'schema-error',
  verdict: 'defect',
  title: 'Schema error',
  headline: 'A manifest does not match its schema',
  explanation:
    'A field is unknown or has the wrong type. Server-side apply and server-side diff reject an unknown field that client-side apply may drop silently.',
  detectionSummary: 'The comparison or the apply fails on an undeclared or mistyped field.',
  fixSummary: 'Correct the name, indentation or type of the field.',
  example: `kind: Deployment
target: { spec: { replica: 2 } }
deployed: null
syncError: 'failed to create typed patch object: .spec.replica: field not declared in schema'`,
  detectFailure({ message, resource }, context) {
    if (message.startsWith('Failed to load target state') || !SCHEMA_ERROR_PATTERN.test(message)) return undefined;
    const fieldPath = FIELD_PATH_PATTERN.exec(message)?.slice(1).find(Boolean);
    if (/from live (resource|object)/.test(message)) {
      return {
        label: 'schema error',
        evidence: `The live object has ${fieldPath ?? 'a field'}, which is not in the schema built into this Argo CD version.`,
        fixes: [
          {
            title: 'Use server-side diff, or upgrade Argo CD',
            steps: ['Annotate the Application with `argocd.argoproj.io/compare-options: ServerSideDiff=true`.'],
          },
        ],
      };
    }
    const unquotedDetection = detectUnquotedValues(context.findResource(resource));
    if (unquotedDetection) return unquotedDetection;
    return {
      label: 'schema error',
      evidence: `${fieldPath?.replace(/^\./, '') ?? 'A field'} does not match the schema of its kind.`,
      fixes: [
        { title: 'Correct the field', steps: ["Check the field's name, type and indentation with kubectl explain."] },
      ],
    };
  },
};

/** Finds booleans and numbers in string fields, because the error of a client-side apply does not name the field. */
function detectUnquotedValues(resource: ObservedResource | undefined): Detection | undefined {
  if (!resource?.target) return undefined;
  const { ref, target } = resource;
  const edits = validateObject(ref, target).flatMap(({ segments, requiresString }) => {
    const value = getNestedField(target, ...segments);
    return requiresString && typeof value !== 'object' ? [{ segments, value: String(value) }] : [];
  });
  if (edits.length === 0) return undefined;
  const differences = findDifferences(target, applyManifestEdits(target, edits));
  const paths = formatTruncatedList([...new Set(differences.map(({ path }) => formatFieldPath(path)))]);
  return {
    label: 'unquoted value',
    evidence: `${paths} must be a string, but YAML parses the unquoted value as a boolean or a number.`,
    fixes: [
      {
        title: 'Quote the value',
        steps: [
          `Quote ${paths}. In a Helm template, use the quote function.`,
          'Keep the text of the source: YAML also parses yes and on as true, and 1.10 as 1.1.',
        ],
        edits,
      },
    ],
  };
}
