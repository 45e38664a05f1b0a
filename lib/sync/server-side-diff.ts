import { getDiagnosis } from '#lib/diagnosis/diagnose.ts';
import { isPaired } from '#lib/diff/inputs.ts';
import { formatResourceName, type ResourceRef } from '#lib/kubernetes/resource.ts';
import type { DryRunner } from '#lib/model/dry-run.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import { formatTruncatedList } from '#lib/utils/format.ts';
import { sendInBatches } from './dry-run-batches.ts';
import { planExtraResource } from './plan-resource.ts';

export const SERVER_SIDE_DIFF_RESULTS = ['failing', 'newly-out-of-sync', 'unknown', 'cured', 'unchanged'] as const;

/** What turning on server-side diff would do to an app's status. */
export interface ServerSideDiffPrediction {
  result: (typeof SERVER_SIDE_DIFF_RESULTS)[number];
  /** The resources that decide the result. */
  resources: ResourceRef[];
  message: string;
  /** The app becomes Synced, and every difference that disappears is noise. */
  isSafeCure: boolean;
}

/** Runs the dry run that a server-side diff would run, for every resource that is both live and in Git. */
export async function predictServerSideDiff(
  observation: AppObservation,
  send: DryRunner,
): Promise<ServerSideDiffPrediction> {
  const { app, resources, system } = observation;
  const conclude = (result: ServerSideDiffPrediction['result'], message: string, refs: ResourceRef[] = []) => ({
    result,
    message,
    resources: refs,
    isSafeCure: false,
  });
  if (app.sync === 'Unknown') return conclude('unknown', 'Argo CD cannot compare the app with its current settings.');

  const items = resources
    .filter(isPaired)
    .filter(({ sync }) => sync !== undefined)
    .map(({ ref, live, target, sync }) => ({ ref, live, manifest: target, sync }));
  const outcomes = await sendInBatches(items, send, system.version);
  const rejections = outcomes.flatMap(([{ ref }, outcome]) =>
    outcome.status === 'rejected' ? [{ ref, ...outcome }] : [],
  );
  const [firstRejection] = rejections;
  if (firstRejection) {
    const message = `The app would become Unknown: the API server rejects ${formatResourceName(firstRejection.ref)}: ${firstRejection.message}`;
    return conclude(
      'failing',
      message,
      rejections.map(({ ref }) => ref),
    );
  }
  // A Secret has no defaults in its data, so it keeps its status.
  for (const [{ ref }, outcome] of outcomes) {
    if (outcome.status === 'skipped' && ref.kind !== 'Secret') {
      return conclude('unknown', `${formatResourceName(ref)} was not checked: ${outcome.reason}.`, [ref]);
    }
  }
  const differing = [
    ...outcomes.flatMap(([{ ref, sync }, outcome]) =>
      (outcome.status === 'accepted' ? outcome.isModified : sync === 'OutOfSync') ? [ref] : [],
    ),
    ...resources.flatMap((resource) => {
      const { ref, live, target, sync } = resource;
      if (!live) return sync ? [ref] : [];
      return !target && planExtraResource(observation, { ...resource, live }, false).isOutOfSyncAfter ? [ref] : [];
    }),
  ];
  if (differing.length > 0 === (app.sync === 'OutOfSync'))
    return conclude('unchanged', `The app stays ${app.sync}.`, differing);
  if (differing.length > 0) {
    return conclude(
      'newly-out-of-sync',
      `${formatTruncatedList(differing.map(formatResourceName))} would be OutOfSync.`,
      differing,
    );
  }
  const isSafeCure = getDiagnosis(observation).findings.every(
    ({ verdict, visibility }) => verdict === 'noise' || visibility !== 'diff',
  );
  const caveat = isSafeCure ? '' : ', which would hide a difference that is not known to be noise';
  return { ...conclude('cured', `The app would be Synced${caveat}.`), isSafeCure };
}
