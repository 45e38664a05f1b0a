import { findGojqIncompatibility } from '#lib/jq/gojq-compatibility.ts';
import type { Jq } from '#lib/jq/types.ts';
import { getAnnotation, getResourceKey } from '#lib/kubernetes/resource.ts';
import type { SyncStatus } from '#lib/model/application.ts';
import { getSyncStatus, isForbiddenKind, type Observation, type ObservedResource } from '#lib/model/observation.ts';
import { COMPARE_OPTIONS_ANNOTATION, parseOptionsAnnotation } from '#lib/model/sync-options.ts';
import { formatGojqCaveat, UNEVALUATED_EXPRESSION_CAVEAT } from './caveats.ts';
import {
  getAnnotationRules,
  IGNORE_DIFFERENCES_ANNOTATION,
  supportsIgnoreAnnotation,
} from './ignore/annotation-rules.ts';
import { findJqSyntaxErrors, type RuleEntryError } from './ignore/apply-rules.ts';
import { findMatchingRules, getUserDefinedRules, type IgnoreConfig } from './ignore/match-rules.ts';
import { OVERRIDES_HIDDEN_MESSAGE, splitOverride } from './ignore/resource-overrides.ts';
import { isPaired } from './inputs.ts';
import { predictResourceDiff, type ResourcePrediction } from './predict-resource.ts';

interface ResourceStatus {
  resource: ObservedResource;
  sync: SyncStatus | undefined;
  /** Set if a current or simulated user-defined rule matches the resource. */
  resourcePrediction?: ResourcePrediction;
}

export interface AppPrediction {
  sync: SyncStatus;
  /** App-level caveats. Each `resourcePrediction` has its own. */
  caveats: string[];
  errors: RuleEntryError[];
  resources: ResourceStatus[];
}

export function getCurrentRules(observation: Observation): IgnoreConfig {
  return {
    ignoreDifferences: observation.app?.ignoreDifferences ?? [],
    overrides: observation.system.overrides,
    annotationRules: getAnnotationRules(observation),
  };
}

export function getBuiltInRules({ system }: Observation): IgnoreConfig {
  return {
    ignoreDifferences: [],
    annotationRules: [],
    overrides: system.overrides.map((override) => splitOverride(override).builtIn),
  };
}

/** Simulates Argo CD's diff of an app with `config` in place of its current rules. */
export async function predictAppDiff(observation: Observation, config: IgnoreConfig, jq: Jq): Promise<AppPrediction> {
  const { app } = observation;
  const currentSync = getSyncStatus(observation);
  const currentRules = getCurrentRules(observation);
  const annotationRules = supportsIgnoreAnnotation(observation.system) ? config.annotationRules : undefined;
  const rules = { ...config, annotationRules: annotationRules ?? currentRules.annotationRules };
  const [errors, currentErrors] = await Promise.all([
    findJqSyntaxErrors(getUserDefinedRules(rules), jq),
    findJqSyntaxErrors(getUserDefinedRules(currentRules), jq),
  ]);
  const createUnknownPrediction = (caveats: string[], statuses: ResourceStatus[]): AppPrediction => ({
    sync: 'Unknown',
    caveats,
    errors,
    resources: statuses.map((status) => ({ ...status, sync: status.sync && 'Unknown' })),
  });
  const currentStatuses = observation.resources.map((resource) => ({ resource, sync: resource.sync }));
  if (errors.some(isCompileError)) return createUnknownPrediction([], currentStatuses);
  if (currentSync === 'Unknown' && !currentErrors.some(isCompileError)) {
    const caveat = 'Argo CD currently cannot compare this app, and its rules do not appear to be the cause.';
    return createUnknownPrediction([caveat], currentStatuses);
  }
  if (currentSync === 'Unknown' && currentStatuses.length === 0) {
    return createUnknownPrediction(['Argo CD reports no resources for this app until its rules compile.'], []);
  }

  const resources = await predictResourceStatuses(observation, rules, jq);
  const caveats = getSyntaxCaveats(rules, currentRules, errors);
  if (hasNewAnnotationEntries(rules, currentRules)) {
    caveats.push(
      `The simulation of a new ${IGNORE_DIFFERENCES_ANNOTATION} annotation is not verified against Argo CD 3.6.`,
    );
  }
  if (observation.system.areOverridesHidden) caveats.push(OVERRIDES_HIDDEN_MESSAGE);
  if (!observation.capabilities.hasArgoCdSettings) {
    caveats.push("The files were not compared by an Argo CD instance, so Argo CD's default settings are assumed.");
  }
  if (resources.some(({ resourcePrediction }) => resourcePrediction?.sync === 'Unknown')) {
    return createUnknownPrediction(caveats, resources);
  }
  // Only managedNamespaceMetadata makes an app OutOfSync without an OutOfSync resource, and no rule applies to it.
  const isNamespaceOutOfSync = currentSync === 'OutOfSync' && !currentStatuses.some(makesAppOutOfSync);
  const isOutOfSync =
    isNamespaceOutOfSync ||
    resources.some((status) => makesAppOutOfSync(status) || isForbiddenKind(status.resource, app));
  if (!isOutOfSync && app?.managedNamespaceMetadata && currentSync !== 'Synced') {
    caveats.push('A change to managedNamespaceMetadata would keep the app OutOfSync, and is not visible in the diff.');
  }
  return { sync: isOutOfSync ? 'OutOfSync' : 'Synced', caveats, errors, resources };
}

function predictResourceStatuses(observation: Observation, rules: IgnoreConfig, jq: Jq): Promise<ResourceStatus[]> {
  const isAppUnknown = getSyncStatus(observation) === 'Unknown';
  const userDefinedConfigs = [rules, getCurrentRules(observation)].map((config) => ({
    ...config,
    overrides: config.overrides.map((override) => splitOverride(override).userDefined),
  }));
  return Promise.all(
    observation.resources.map(async (resource): Promise<ResourceStatus> => {
      const { ref, sync } = resource;
      if (!sync) return { resource, sync };
      if (!isPaired(resource)) return { resource, sync: isAppUnknown ? 'OutOfSync' : sync };
      const hasMatchingRule = userDefinedConfigs.some((config) => findMatchingRules(ref, config, config).length > 0);
      if (!isAppUnknown && (!hasMatchingRule || sync === 'Unknown')) return { resource, sync };
      const prediction = await predictResourceDiff(observation, resource, findMatchingRules(ref, rules, rules), jq);
      return { resource, sync: prediction.sync, resourcePrediction: prediction };
    }),
  );
}

function hasNewAnnotationEntries(rules: IgnoreConfig, currentRules: IgnoreConfig): boolean {
  const getEntries = ({ annotationRules = [] }: IgnoreConfig) =>
    new Set(
      annotationRules.flatMap((rule) => rule.jsonPointers.map((pointer) => `${getResourceKey(rule)} ${pointer}`)),
    );
  return !getEntries(rules).isSubsetOf(getEntries(currentRules));
}

function isCompileError({ type }: RuleEntryError): boolean {
  return type === 'invalid';
}

function makesAppOutOfSync({ resource: { live, target }, sync }: ResourceStatus): boolean {
  const isIgnoredExtraneous =
    !target && parseOptionsAnnotation(getAnnotation(live, COMPARE_OPTIONS_ANNOTATION)).includes('IgnoreExtraneous');
  return sync === 'OutOfSync' && !isIgnoredExtraneous;
}

/** A new expression can fail to compile in gojq even if its rule matches nothing. Current ones are known to compile. */
function getSyntaxCaveats(rules: IgnoreConfig, currentRules: IgnoreConfig, errors: RuleEntryError[]): string[] {
  if (errors.length > 0) return [UNEVALUATED_EXPRESSION_CAVEAT];
  const getExpressions = (config: IgnoreConfig) =>
    new Set(getUserDefinedRules(config).flatMap(({ rule }) => rule.jqPathExpressions ?? []));
  const newExpressions = getExpressions(rules).difference(getExpressions(currentRules));
  const incompatibility = newExpressions.values().map(findGojqIncompatibility).find(Boolean);
  return incompatibility ? [formatGojqCaveat(incompatibility)] : [];
}
