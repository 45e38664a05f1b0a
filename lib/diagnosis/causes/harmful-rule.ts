import { toFieldPath } from '#lib/diff/path-mapping.ts';
import { formatFieldPath } from '#lib/json/path.ts';
import { formatResourceName, getResourceKey } from '#lib/kubernetes/resource.ts';
import { hasSyncOption, RESPECT_IGNORE_DIFFERENCES_OPTION } from '#lib/model/sync-options.ts';
import { formatTruncatedList } from '#lib/utils/format.ts';
import { GENERATED_CHART_VALUES } from '../catalog/generated-chart-values.ts';
import type { Cause, Detection, FixDescriptor, LocatedDetection } from '../cause.ts';
import type { DiagnosisContext } from '../diagnosis-context.ts';
import { findSuppliedValueEvidence } from '../evidence/blocked-values.ts';
import {
  findBlockedRestarts,
  findRestoredItems,
  findSplitValues,
  type BlockedRestart,
  type RestoredItem,
  type SplitValue,
} from '../evidence/rule-side-effects.ts';
import { isIgnoredAsGenerated } from '../evidence/source/generated-values.ts';
import type { FieldDiff } from '../field-diff.ts';
import { buildKubectlCommand, buildKubectlWriteSnippet } from '../messages/commands.ts';

const DELETE_RULES_STEP = 'Delete the ignore rules for the value in the same commit.';

const STOP_GENERATING_FIX: FixDescriptor = {
  title: 'Stop generating the value, then delete its rules',
  steps: [
    "Supply the value through the chart's values. Most charts support `existingSecret` or cert-manager. Copy the live value into that Secret first, so that it is not rotated.",
    DELETE_RULES_STEP,
  ],
  chartValueSteps: [DELETE_RULES_STEP],
};

export const harmfulRule: Cause = {
  id: 'harmful-rule',
  verdict: 'defect',
  title: 'Harmful ignore rule',
  headline: 'An ignore rule breaks the sync',
  explanation:
    'With `RespectIgnoreDifferences=true`, a sync applies the live value of each ignored field. That can make the sync fail, block a value that the chart no longer generates, or leave the cluster inconsistent.',
  detectionSummary:
    'The app syncs with that option, and a rule ignores a field of a list item that Git removed, blocks a value that is now supplied to the chart, preserves a generated value in only some of the fields that share it, or preserves a checksum annotation while the Secret or ConfigMap changes.',
  fixSummary: 'Narrow the rule. For a generated value, supply the value to the chart and delete the rule.',
  example: `kind: ValidatingWebhookConfiguration
app:
  syncOptions: [RespectIgnoreDifferences=true]
  ignoreDifferences:
    - { group: '*', kind: ValidatingWebhookConfiguration, jsonPointers: [/webhooks/1/clientConfig/caBundle] }
deployed: { webhooks: [{ name: pods }, { name: services, clientConfig: { caBundle: <certificate> } }] }
target: { webhooks: [{ name: pods }] }`,
  chartValues: GENERATED_CHART_VALUES,
  detectInApp(context) {
    if (!hasSyncOption(context.app, RESPECT_IGNORE_DIFFERENCES_OPTION)) return [];
    return [
      ...context.memoize(getFirstRestoredItems).values().map(describeRestoredItem),
      ...findSplitValues(context).map(describeSplitValue),
      ...findBlockedRestarts(context).map(describeBlockedRestart),
    ];
  },
  detectFieldDiff(diff) {
    if (diff.visibility !== 'hidden-by-rule' || !diff.isManagedOnlyByGitOps) return undefined;
    if (!hasSyncOption(diff.context.app, RESPECT_IGNORE_DIFFERENCES_OPTION)) return undefined;
    const evidence = isIgnoredAsGenerated(diff) && findSuppliedValueEvidence(diff);
    return evidence ? describeBlockedValue(diff, evidence) : undefined;
  },
  detectFailure({ resource, message }, context) {
    if (!resource || !hasSyncOption(context.app, RESPECT_IGNORE_DIFFERENCES_OPTION)) return undefined;
    const restoredItem = context.memoize(getFirstRestoredItems).get(getResourceKey(resource));
    // The error must name an item of the same list, as in `webhooks[2].sideEffects: Required value`.
    return restoredItem && message.includes(`${restoredItem.item.key}[`)
      ? describeRestoredItem(restoredItem)
      : undefined;
  },
};

/** By resource key. */
function getFirstRestoredItems(context: DiagnosisContext): Map<string, RestoredItem> {
  return new Map(
    findRestoredItems(context)
      .toReversed()
      .map((restored) => [getResourceKey(restored.item.resource.ref), restored]),
  );
}

function describeBlockedValue({ path, resource, isMasked }: FieldDiff, evidence: string): Detection {
  return {
    label: 'harmful rule',
    evidence: `${evidence} A rule with ${RESPECT_IGNORE_DIFFERENCES_OPTION} preserves the old value, so no sync applies the new one.`,
    fixes: [
      {
        title: 'Remove the field from the rule (the next sync replaces its live value)',
        steps: [
          `In ignoreDifferences, delete only the entries that select ${formatFieldPath(path)} of ${formatResourceName(resource.ref)}${isMasked ? ', including any for stringData' : ''}. Keep the option and the entries for generated values, which a sync would otherwise rotate.`,
          'Sync the app after the rule has changed. Restart any pods that read the value and that the sync does not restart.',
        ],
      },
    ],
  };
}

function describeRestoredItem({ item, ignoredFields }: RestoredItem): LocatedDetection {
  const itemName = formatFieldPath(item.path);
  return {
    resource: item.resource.ref,
    field: null,
    visibility: 'unseen',
    label: 'harmful rule',
    evidence: `Git removed ${itemName}, but a rule ignores its ${formatTruncatedList(ignoredFields)}. With ${RESPECT_IGNORE_DIFFERENCES_OPTION}, a sync adds the item again with only its key and the ignored fields, so the sync fails or keeps the item. The manifest in Git is not the cause.`,
    fixes: [
      {
        title: 'Exclude the removed item from the rule',
        steps: [
          `In ignoreDifferences, delete the entry that selects ${itemName}. If the entry selects every item, select the remaining items by name.`,
          'Sync the app after the rule has changed.',
        ],
      },
    ],
  };
}

function describeSplitValue({ resource, path, preserved }: SplitValue): LocatedDetection {
  const fieldName = formatFieldPath(toFieldPath(path, 'desired', { live: resource.live, desired: resource.target }));
  const preservedName = `${formatFieldPath(preserved.path)} of ${formatResourceName(preserved.resource.ref)}`;
  return {
    resource: resource.ref,
    field: null,
    visibility: 'unseen',
    label: 'harmful rule',
    evidence: `The chart generates ${fieldName} together with ${preservedName}. A rule with ${RESPECT_IGNORE_DIFFERENCES_OPTION} preserves only the latter, so a sync pairs a new value with the old one. A webhook with such a CA bundle fails TLS verification.`,
    fixes: [
      STOP_GENERATING_FIX,
      {
        title: 'Preserve the value in this field too',
        steps: [
          `Add ${fieldName} to the rule.`,
          `In the cluster, set that field to the value that matches ${preservedName}. A sync does not set an ignored field.`,
        ],
      },
    ],
  };
}

function describeBlockedRestart({ checksum, config, isApplied }: BlockedRestart): LocatedDetection {
  const { context, resource, key } = checksum;
  const configName = formatResourceName(config.ref);
  const change = isApplied
    ? `A sync changed ${configName} after the last rollout`
    : `The next sync changes ${configName}`;
  // kubectl cannot restart a Rollout, which has `spec.restartAt` instead.
  const command = resource.ref.group === 'apps' && buildKubectlCommand(['rollout', 'restart'], resource.ref);
  return {
    resource: resource.ref,
    field: null,
    visibility: 'unseen',
    label: 'harmful rule',
    evidence: `${change}, but a rule with ${RESPECT_IGNORE_DIFFERENCES_OPTION} preserves the annotation ${key}, which would restart the pods. The pods keep the old values.`,
    fixes: [
      {
        title: 'Restart the pods',
        steps: [`Restart ${formatResourceName(resource.ref)}${isApplied ? '' : ' after the sync'}.`],
        snippets: command ? [buildKubectlWriteSnippet(context, 'Restart the pods', resource.ref, command)] : [],
      },
      STOP_GENERATING_FIX,
    ],
  };
}
