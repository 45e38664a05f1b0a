import { describe, expect, test } from 'vitest';
import { getDiagnosis } from '#lib/diagnosis/diagnose.ts';
import { isJsonEqual } from '#lib/json/json.ts';
import { resolveFieldPath } from '#lib/json/resolve-field-path.ts';
import { getResourceKey, getResourceRef } from '#lib/kubernetes/resource.ts';
import { planAppSync } from '#lib/services/plan-sync.ts';
import { loadSyncRecording, observeSyncRecording, SYNC_RECORDING_NAMES } from '#test/recorded-syncs.js';

/** Only the API server knows these: a CRD's own validation. */
const NEEDS_DRY_RUN = ['sync-custom-invalid', 'sync-custom-required-removed'];

async function planRecording(name, dryRun) {
  const recording = loadSyncRecording(name);
  const { client, observation } = await observeSyncRecording(recording);
  const { plan } = await planAppSync(client, observation, { prune: true, dryRun });
  const liveAfter = new Map(
    recording.realSync.liveStates.map((object) => [getResourceKey(getResourceRef(object)), object]),
  );
  return { plan, observation, liveAfter, realSync: recording.realSync };
}

function findRealDisruptions({ resources }, liveAfter) {
  return resources.flatMap(({ ref, live }) => {
    const key = getResourceKey(ref);
    const after = liveAfter.get(key);
    if (!live) return after ? [`create ${key}`] : [];
    if (after?.metadata.uid !== live.metadata.uid || after.metadata.deletionTimestamp) return [`delete ${key}`];
    return [
      ...(isJsonEqual(live.spec?.template, after.spec?.template) ? [] : [`restart ${key}`]),
      ...(live.spec?.replicas === after.spec?.replicas ? [] : [`scale ${key}`]),
    ];
  });
}

describe.each([
  ['with a dry run', true, SYNC_RECORDING_NAMES],
  ['with static checks only', false, SYNC_RECORDING_NAMES.filter((name) => !NEEDS_DRY_RUN.includes(name))],
])('the plan %s matches the real sync', (_, dryRun, names) => {
  test.each(names)('%s', async (name) => {
    const { plan, observation, liveAfter, realSync } = await planRecording(name, dryRun);
    expect(plan.outcome).toBe(realSync.phase === 'Succeeded' ? 'succeeds' : 'fails');
    expect(plan.syncStatusAfter === 'Synced').toBe(realSync.syncStatus === 'Synced');
    const predicted = plan.effects
      .filter(({ type }) => ['create', 'delete', 'restart', 'scale'].includes(type))
      .map(({ type, resource }) => `${type} ${getResourceKey(resource)}`);
    expect(predicted.sort()).toEqual(findRealDisruptions(observation, liveAfter).sort());
  });
});

test.each([
  ['sync-hot-fixes', 3, 2],
  ['sync-hot-fixes-ssa', 3, 2],
  ['sync-hot-fixes-replace', 5, 0],
  ['sync-incident', 3, 2],
  ['sync-hand-applied-ssa', 1, 0],
  ['sync-list-item-edited', 1, 0],
  ['sync-list-item-edited-ssa', 1, 0],
  ['sync-ignored-replicas', 1, 0],
  ['sync-respected-replicas', 0, 1],
  ['sync-respected-replicas-ssa', 0, 1],
  ['sync-out-of-sync-only', 0, 1],
])('%s reverts %i live edits and keeps %i, as the real sync did', async (name, revertCount, keepCount) => {
  const { plan, observation, liveAfter } = await planRecording(name, true);
  const edits = getDiagnosis(observation).findings.filter(({ verdict }) => verdict === 'drift');
  const realResults = edits.map(({ id, resource, field }) => {
    const { live, target } = observation.resources.find(({ ref }) => getResourceKey(ref) === getResourceKey(resource));
    const [before, after] = [live, liveAfter.get(getResourceKey(resource))].map(
      (object) => resolveFieldPath(field, { live, desired: target }, object, 'live').value,
    );
    return [id, isJsonEqual(before, after) ? 'keep' : 'revert'];
  });
  const predicted = plan.effects.filter(({ findingId }) => findingId);
  expect(new Map(predicted.map(({ findingId, type }) => [findingId, type]))).toEqual(new Map(realResults));
  expect(predicted.filter(({ type }) => type === 'revert')).toHaveLength(revertCount);
  expect(predicted.filter(({ type }) => type === 'keep')).toHaveLength(keepCount);
});
