import { formatFieldPath } from '#lib/json/path.ts';
import { getLastApplied, LAST_APPLIED_PATH } from '#lib/kubernetes/last-applied.ts';
import { hasSyncOption, RESPECT_IGNORE_DIFFERENCES_OPTION } from '#lib/model/sync-options.ts';
import { joinSentences } from '#lib/utils/format.ts';
import type { Cause, Detection } from '../cause.ts';
import type { DiagnosisContext } from '../diagnosis-context.ts';
import { PATCH_ERROR_PATTERN, type AppFailure } from '../evidence/failures.ts';
import { findLiveConflict, invalidatesTarget } from '../evidence/live-conflicts.ts';
import type { FieldDiff } from '../field-diff.ts';
import { buildAdoptLiveValueEdits } from '../manifest-edits.ts';
import { describeValue } from '../messages/describe-value.ts';
import { formatManager } from '../messages/format-evidence.ts';
import { buildLiveConflictFix } from '../messages/live-conflict-fix.ts';
import { buildLivePatchStep } from '../messages/live-steps.ts';

const MAX_DESCRIBED_FIELDS = 3;

export const liveConflict: Cause = {
  id: 'live-conflict',
  verdict: 'defect',
  title: 'Conflict with the live object',
  headline: 'The live object makes a valid manifest fail',
  explanation:
    'An apply merges the manifest into the live object. A live field that the apply does not remove, or an invalid last-applied annotation, makes that merge fail.',
  detectionSummary:
    'The manifest passes validation, and the sync error concerns a field that only the live object has, a list item whose key was changed, or the patch that is computed from last-applied. A list key that a controller changed is reported before a sync fails.',
  fixSummary: 'Patch the live object, then sync. The manifest needs no change, unless a controller writes the field.',
  example: `kind: Service
target: { spec: { ports: [{ name: http, port: 80 }] } }
live: { spec: { ports: [{ name: http, port: 83 }] } }
managers: { kubectl-edit: [/spec/ports/0] }
syncError: 'Service "web" is invalid: spec.ports[1].name: Duplicate value: "http"'`,
  detectFieldDiff(diff) {
    const { context, resource, isListKeyChange, visibility } = diff;
    if (!isListKeyChange || !resource.target || diff.findFieldManager('user') || !diff.findFieldManager('controller'))
      return undefined;
    const isPreserved =
      visibility === 'hidden-by-rule' && hasSyncOption(context.app, RESPECT_IGNORE_DIFFERENCES_OPTION);
    if (isPreserved || !diff.isTargetUnchanged || !invalidatesTarget(diff, resource.target)) return undefined;
    return {
      label: 'live conflict',
      evidence: `${describeConflictingField(diff)} The result is invalid, so the sync fails.`,
      fixes: [
        {
          title: "Declare the controller's value",
          steps: ["Set the value in the manifest. To keep the manifest's value, reconfigure the controller instead."],
          edits: buildAdoptLiveValueEdits(diff),
        },
      ],
    };
  },
  detectFailure(failure, context) {
    if (PATCH_ERROR_PATTERN.test(failure.message)) return detectInvalidLastApplied(failure, context);
    const conflict = findLiveConflict(context, failure);
    // A field without a manager is a server default, which `invalid-manifest` reports.
    if (!conflict?.diffs.some(({ fieldManagers }) => fieldManagers.length > 0)) return undefined;
    return {
      label: 'live conflict',
      evidence: joinSentences(
        'The manifest is valid, but the result of merging it into the live object is not.',
        ...conflict.diffs.slice(0, MAX_DESCRIBED_FIELDS).map(describeConflictingField),
      ),
      fixes: [buildLiveConflictFix(context, conflict)],
    };
  },
};

function describeConflictingField(diff: FieldDiff): string {
  const manager = diff.findFieldManager('user', 'controller', 'unknown') ?? diff.fieldManagers[0];
  return joinSentences(
    `The live ${formatFieldPath(diff.path)} is ${describeValue(diff.liveValue)}${manager ? `, managed by ${formatManager(manager, diff.context)}` : ''}.`,
    diff.isListKeyChange
      ? "That field is the list's merge key, so an apply adds the manifest's item beside the live one."
      : 'An apply does not remove that field.',
  );
}

function detectInvalidLastApplied({ resource: ref }: AppFailure, context: DiagnosisContext): Detection | undefined {
  const resource = context.findResource(ref);
  if (!resource || !getLastApplied(resource.live)) return undefined;
  return {
    label: 'invalid last-applied',
    evidence:
      'Client-side apply could not compute a patch, although the manifest has no duplicate list key. The last-applied annotation or the live object has a list item with a duplicate or missing key from an earlier version.',
    fixes: [
      {
        title: 'Remove the last-applied annotation, then sync',
        steps: [
          'Remove the annotation with the command below. If the live object also has the duplicate item, remove that with kubectl edit.',
          'Without the annotation, fields that were removed from the manifest since the last successful sync remain in the live object. Remove them manually.',
        ],
        ...buildLivePatchStep(context, resource, [{ segments: LAST_APPLIED_PATH }]),
        requiresSync: true,
      },
    ],
  };
}
