import { controllerOwned } from '#lib/diagnosis/causes/controller-owned.ts';
import { equivalentValue } from '#lib/diagnosis/causes/equivalent-value.ts';
import { unexplained } from '#lib/diagnosis/causes/unexplained.ts';
import { isJsonEqual, isObject, type Json } from '#lib/json/json.ts';
import type { PathSegments } from '#lib/json/path.ts';
import { getSideValue, resolveFieldPath } from '#lib/json/resolve-field-path.ts';
import { isMetadataMapField } from '#lib/kubernetes/schema/free-form-maps.ts';
import type { Finding } from '#lib/model/finding.ts';
import type { ObservedResource } from '#lib/model/observation.ts';
import { formatList, formatTruncatedList, joinSentences } from '#lib/utils/format.ts';
import { reclassifyFinding } from '../create-finding.ts';
import { describeChange } from '../describe-change.ts';
import { findMetadataPlatform } from '../platform-metadata.ts';
import { createLiveHashFix, REVIEW_REMOVAL_FIX, UNKNOWN_VALUE_FIX } from './fixes.ts';
import { formatHclPath } from './hcl.ts';
import { SETTINGS_FIELD } from './observe-plan.ts';
import { getResourceFormat, UNKNOWN_VALUE, type PlannedResource } from './plan.ts';
import { isSameChartVersion } from './resources/helm-release.ts';
import { LIVE_HASH_ATTRIBUTE } from './resources/yaml-resource.ts';

const ACTION_ATTRIBUTE = 'action';

interface FindingContext {
  resource: ObservedResource;
  planned: PlannedResource;
  /** The subject of a sentence about the change, such as "The plan". */
  subject: string;
  /** The address of an autoscaler with the same name as the resource. */
  autoscalerAddress: string | undefined;
}

/** Returns `finding` in Terraform's terms. Its `fixes` are empty unless they are specific to this explanation. */
export function explainFinding(diagnosed: Finding, context: FindingContext): Finding {
  const finding = { ...diagnosed, fixes: [] };
  if (finding.field?.[0] === SETTINGS_FIELD) return explainSetting(finding, context);
  return (
    explainPlatformMetadata(finding, context) ??
    explainHelmAttribute(finding, context) ??
    explainUnknownValue(finding, context) ??
    explainByVerdict(finding, context)
  );
}

/** Whether `finding` reports the planned action itself, instead of a change to a field. */
export function isActionFinding({ field }: Finding): boolean {
  return field?.[0] === SETTINGS_FIELD && field[1] === ACTION_ATTRIBUTE;
}

function explainSetting(finding: Finding, { planned }: FindingContext): Finding {
  const attribute = finding.field?.[1];
  if (attribute === LIVE_HASH_ATTRIBUTE) {
    return reclassifyFinding(finding, unexplained, {
      label: 'changed outside Terraform',
      evidence: `The plan changes ${LIVE_HASH_ATTRIBUTE}, so the live object differs from what was last applied, or yaml_body is not known until apply. The provider stores only a hash, so the plan does not show the field.`,
      fixes: [createLiveHashFix()],
    });
  }
  if (attribute !== ACTION_ATTRIBUTE) {
    return { ...finding, label: 'provider setting', evidence: `The plan changes the attribute ${String(attribute)}.` };
  }
  if (planned.action === 'replace') {
    const triggers = formatTruncatedList(planned.replacementTriggers ?? []);
    const evidence = joinSentences(
      'The plan destroys this resource and creates it again.',
      triggers && `The change to ${triggers} forces the replacement.`,
    );
    return { ...finding, label: 'replaced', evidence };
  }
  const unknownFields = findUnknownPaths(planned.after, []).map((path) => formatHclPath(path));
  return unknownFields.length > 0
    ? reclassifyFinding(finding, unexplained, {
        label: 'known after apply',
        evidence: `The plan updates this resource, and its only visible change is ${UNKNOWN_VALUE} for ${formatTruncatedList(unknownFields)}.`,
        fixes: [UNKNOWN_VALUE_FIX],
      })
    : reclassifyFinding(finding, unexplained, {
        label: 'no visible change',
        evidence: 'The plan updates this resource but shows no changed value. A sensitive attribute may have changed.',
      });
}

function findUnknownPaths(value: Json, path: PathSegments): PathSegments[] {
  if (value === UNKNOWN_VALUE) return [path];
  if (Array.isArray(value)) return value.flatMap((item, index) => findUnknownPaths(item, [...path, index]));
  if (!isObject(value)) return [];
  return Object.entries(value).flatMap(([key, child]) => findUnknownPaths(child, [...path, key]));
}

/** A refresh copies these keys into the state, so the state does not prove that the configuration ever set them. */
function explainPlatformMetadata(finding: Finding, { resource, subject }: FindingContext): Finding | undefined {
  const [root, map, key] = finding.field ?? [];
  if (!finding.field || root !== 'metadata' || !isMetadataMapField(map)) return undefined;
  if (getSideValue('desired', finding.field, resource.target) !== undefined) return undefined;
  const value = getSideValue('live', finding.field, resource.live);
  const entries = typeof key === 'string' ? [[key, value] as const] : Object.entries(isObject(value) ? value : {});
  const platforms = entries.map(([name, entryValue]) => findMetadataPlatform(name, entryValue));
  if (platforms.length === 0 || !platforms.every((platform) => platform !== undefined)) return undefined;
  const platformNames = formatList([...new Set(platforms)]);
  return reclassifyFinding(finding, controllerOwned, {
    label: platformNames,
    evidence: `${subject} removes ${formatTruncatedList(entries.map(([name]) => name))}, which ${platformNames} writes and will write again.`,
    isVolatile: true,
  });
}

/** A refresh reads only `version` and `status` from the cluster, so only these can change outside Terraform. */
function explainHelmAttribute(finding: Finding, { resource, planned, subject }: FindingContext): Finding | undefined {
  if (getResourceFormat(planned.type) !== 'helm') return undefined;
  const change = describeChange(subject, finding, resource);
  if (finding.path === '/status') {
    return reclassifyFinding(finding, unexplained, {
      label: 'release status',
      evidence: `${change} The last Helm operation did not complete, and an apply upgrades the release again. \`helm history\` shows the error.`,
    });
  }
  if (finding.path !== '/version' || resource.target?.version === UNKNOWN_VALUE) return undefined;
  if (isSameChartVersion(resource.live?.version, resource.target?.version)) {
    return reclassifyFinding(finding, equivalentValue, {
      label: 'same version',
      evidence: `${change} Both are the same chart version. The provider stores it as the chart declares it, so every plan shows this change.`,
    });
  }
  return planned.state
    ? undefined
    : reclassifyFinding(finding, unexplained, {
        label: 'chart version',
        evidence: `${change} The text does not show whether the release or the configuration changed.`,
      });
}

function explainUnknownValue(finding: Finding, context: FindingContext): Finding | undefined {
  const { field } = finding;
  if (!field || getSideValue('desired', field, context.resource.target) !== UNKNOWN_VALUE) return undefined;
  return {
    ...finding,
    ...(finding.verdict === 'noise' && reclassifyFinding(finding, unexplained, {})),
    label: 'known after apply',
    evidence: `${describeChange(context.subject, finding, context.resource)} The plan cannot show whether the value changes.`,
    fixes: [UNKNOWN_VALUE_FIX],
  };
}

function explainByVerdict(finding: Finding, context: FindingContext): Finding {
  const { resource, planned, subject, autoscalerAddress } = context;
  const change = describeChange(subject, finding, resource);
  const baseline = getResourceFormat(planned.type) === 'typed' ? 'the state' : 'what was last applied';
  switch (finding.verdict) {
    case 'pending':
      return {
        ...finding,
        label: 'configuration changed',
        fixes: mayRemoveServerValue(finding, context) ? [REVIEW_REMOVAL_FIX] : [],
        evidence: joinSentences(
          change,
          finding.field !== null && `The configuration differs from ${baseline} in this field.`,
          hasDrifted(finding, resource) && 'The live value also changed outside Terraform, and an apply overwrites it.',
        ),
      };
    case 'drift':
      return {
        ...finding,
        label: 'changed outside Terraform',
        evidence: `${change} The configuration matches ${baseline}, so the cluster was changed outside Terraform. A plan does not record the field manager.`,
      };
    case 'unknown':
      return {
        ...finding,
        evidence: joinSentences(
          change,
          resource.deployed
            ? 'The field changed outside Terraform, and a plan does not show whether a user or a controller changed it.'
            : 'The text does not show whether the cluster or the configuration changed.',
          autoscalerAddress &&
            `${autoscalerAddress} has the same name and probably scales it, but the text does not show its target.`,
        ),
      };
    default:
      return finding;
  }
}

/** The state of a typed resource is read back from the cluster, so it can have fields that were never configured. */
function mayRemoveServerValue({ field }: Finding, { resource, planned }: FindingContext): boolean {
  if (!field || getResourceFormat(planned.type) !== 'typed') return false;
  return getSideValue('desired', field, resource.predictedLive) === undefined;
}

function hasDrifted({ field }: Finding, { live, target, deployed }: ObservedResource): boolean {
  // The API server adds defaults to a block, so only a scalar can be compared with the deployed value.
  if (!field || !deployed || typeof getSideValue('live', field, live) === 'object') return false;
  return !isJsonEqual(
    resolveFieldPath(field, { live, desired: target }, deployed, 'live').value ?? null,
    getSideValue('live', field, live) ?? null,
  );
}
