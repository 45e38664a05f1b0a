import type { AppId } from '#lib/model/application.ts';
import type { Snippet } from '#lib/model/finding.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import { COMPARE_OPTIONS_ANNOTATION, parseOptionsAnnotation } from '#lib/model/sync-options.ts';
import type { ServerSideDiffPrediction } from '#lib/sync/server-side-diff.ts';
import { toYaml } from '#lib/yaml/serialize.ts';

export interface ServerSideDiffReport extends AppId, Omit<ServerSideDiffPrediction, 'isSafeCure'> {
  /** The annotation that turns the mode on. Set only if that removes noise and nothing else. */
  fix?: Snippet;
}

export function buildServerSideDiffReport(
  { app }: AppObservation,
  { isSafeCure, ...prediction }: ServerSideDiffPrediction,
): ServerSideDiffReport {
  const otherOptions = parseOptionsAnnotation(app.annotations[COMPARE_OPTIONS_ANNOTATION]).filter(
    (option) => option && !option.startsWith('ServerSideDiff='),
  );
  const annotations = { [COMPARE_OPTIONS_ANNOTATION]: [...otherOptions, 'ServerSideDiff=true'].join(',') };
  // A template's annotation reaches every generated app, and each of those has its own result.
  const caption =
    app.owner?.kind === 'ApplicationSet'
      ? `spec.template of the ApplicationSet ${app.owner.name}, if each of its apps is cured or unchanged`
      : `The manifest of the Application ${app.name}`;
  const fix: Snippet = { language: 'yaml', caption, text: toYaml({ metadata: { annotations } }) };
  return { name: app.name, namespace: app.namespace, ...prediction, fix: isSafeCure ? fix : undefined };
}
