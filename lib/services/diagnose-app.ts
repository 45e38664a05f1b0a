import * as z from 'zod/mini';
import type { ApplicationSource } from '#lib/model/application-source.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import type { AppReport } from '#lib/report/app-report.ts';
import { buildAppReport } from '#lib/report/build-report.ts';
import { readObservation, type EvidenceRequester } from './observe-app.ts';
import { toReportedError, type ReportedError } from './reported-error.ts';
import { openAppByName } from './resolve-app-name.ts';

export const APP_INPUT_SCHEMA = z.object({
  /** `name` or `namespace/name`. */
  app: z.string(),
});

export type AppInput = z.input<typeof APP_INPUT_SCHEMA>;

export interface NamedAppObservation {
  observation: AppObservation;
  /** Transient errors that left evidence missing. */
  errors: ReportedError[];
}

/** Reads one named app, including its Synced resources. */
export async function observeNamedApp(
  source: ApplicationSource,
  input: AppInput,
  requestEvidence?: EvidenceRequester,
): Promise<NamedAppObservation> {
  const { app } = APP_INPUT_SCHEMA.parse(input);
  const errors: ReportedError[] = [];
  const observation = await readObservation(source, await openAppByName(source, app), {
    includeSyncedResources: true,
    requestEvidence,
    onTransientError: (error) => errors.push(toReportedError(error, app)),
  });
  return { observation, errors };
}

export async function diagnoseApp(
  source: ApplicationSource,
  input: AppInput,
): Promise<NamedAppObservation & { report: AppReport }> {
  const { observation, errors } = await observeNamedApp(source, input);
  return { observation, report: buildAppReport(observation), errors };
}
