import { isPaired } from '#lib/diff/inputs.ts';
import { isFieldDifferent, toDiffSides } from '#lib/diff/path-mapping.ts';
import { getBuiltInRules, predictAppDiff } from '#lib/diff/predict-app.ts';
import type { Jq } from '#lib/jq/types.ts';
import { formatFieldPath, type FieldPath } from '#lib/json/path.ts';
import type { DiffSides } from '#lib/json/resolve-field-path.ts';
import { getResourceKey, groupByResource } from '#lib/kubernetes/resource.ts';
import type { Finding } from '#lib/model/finding.ts';
import type { Observation } from '#lib/model/observation.ts';
import { memoizePerObservation } from '#lib/model/observation-context.ts';
import { diagnoseObservation } from './diagnose.ts';

/** A finding on a differing field, whether or not an ignore rule hides it. */
export interface KnownFinding {
  finding: Finding;
  field: FieldPath;
  /** The two documents that `field` indexes. */
  sides: DiffSides;
  isHidden: boolean;
}

export const getFindingsByResource = memoizePerObservation((observation: Observation) =>
  groupByResource(diagnoseObservation(observation)),
);

/** Returns, by resource key, the findings in the diff that Argo CD would compute with only its built-in rules. */
export const diagnoseWithoutRules = memoizePerObservation(async (observation: Observation, jq: Jq) => {
  const prediction = await predictAppDiff(observation, getBuiltInRules(observation), jq);
  const resources = prediction.resources.map(({ resource, resourcePrediction }) =>
    resourcePrediction && resourcePrediction.states !== resourcePrediction.baseline.states
      ? { ...resource, ...resourcePrediction.states, sync: resourcePrediction.sync }
      : resource,
  );
  const hasDiffChanged = resources.some((resource, index) => resource !== observation.resources[index]);
  const { sync } = prediction;
  const predicted = observation.app ? { ...observation, app: { ...observation.app, sync } } : { ...observation, sync };
  const findings = getFindingsByResource(hasDiffChanged ? { ...predicted, resources } : observation);
  return new Map(
    resources.map((resource) => {
      const key = getResourceKey(resource.ref);
      return [key, selectFieldFindings(findings.get(key), 'diff', toDiffSides(resource), true)];
    }),
  );
});

/** Returns, by resource key, the findings in Argo CD's diff and those that the current rules hide. */
export const getKnownFindings = memoizePerObservation(async (observation: Observation, jq: Jq) => {
  const findingsWithoutRules = await diagnoseWithoutRules(observation, jq);
  const knownFindings = new Map<string, KnownFinding[]>();
  for (const resource of observation.resources.filter(isPaired)) {
    const key = getResourceKey(resource.ref);
    const findings = getFindingsByResource(observation).get(key);
    const visibleSides = toDiffSides(resource);
    const rawSides = { live: resource.live, desired: resource.target };
    const reported = selectFieldFindings(findings, 'hidden-by-rule', rawSides, true);
    const reportedPaths = new Set(reported.map(({ field }) => formatFieldPath(field)));
    const unreported = (findingsWithoutRules.get(key) ?? []).filter(
      ({ field, sides }) => !isFieldDifferent(visibleSides, field, sides) && !reportedPaths.has(formatFieldPath(field)),
    );
    knownFindings.set(key, [...selectFieldFindings(findings, 'diff', visibleSides, false), ...reported, ...unreported]);
  }
  return knownFindings;
});

function selectFieldFindings(
  findings: Finding[] = [],
  visibility: Finding['visibility'],
  sides: DiffSides,
  isHidden: boolean,
): KnownFinding[] {
  return findings.flatMap((finding) =>
    finding.field && finding.path !== null && finding.visibility === visibility
      ? [{ finding, field: finding.field, sides, isHidden }]
      : [],
  );
}
