import type { JsonObject } from '#lib/json/json.ts';
import type { FieldPath, PathSegments } from '#lib/json/path.ts';
import type { ResourceRef } from '#lib/kubernetes/resource.ts';
import type { Finding, Fix, ResourceEdits } from '#lib/model/finding.ts';
import type { ObservedResource } from '#lib/model/observation.ts';
import type { SourceOrigin } from '#lib/model/source-profiles.ts';
import type { SyncFailure } from '#lib/model/sync-plan.ts';
import type { Verdict } from '#lib/model/verdict.ts';
import type { DiagnosisContext } from './diagnosis-context.ts';
import type { AppFailure } from './evidence/failures.ts';
import type { FieldDiff } from './field-diff.ts';

/** A cause and its detectors. A detector returns `undefined` if the evidence does not match. */
export interface Cause {
  id: string;
  verdict: Verdict;
  title: string;
  /** A clause that can be followed by "in 12 apps". */
  headline: string;
  explanation: string;
  /** The detection criteria, for docs/causes.md. */
  detectionSummary: string;
  /** The recommended fix, for docs/causes.md. */
  fixSummary: string;
  /** A test case in YAML (see test/cause-tester.js). docs/causes.md prints it, and a test checks that it is detected. */
  example: string;
  /** Allows a noise verdict for a field that a user or a commit changed. The detector must check intent itself. */
  skipsIntentCheck?: true;
  /** The live value is an API server default, so the field is absent from the target manifest. */
  isServerDefault?: true;
  /** The API server or an admission webhook produces the live value again on each apply, so a sync does not revert it. */
  isReproducedOnApply?: true;
  /** Each render produces a different target value, so every sync changes the live value. */
  isRegeneratedOnRender?: true;
  /** The evidence is only in the rendered manifests, which only a scan that includes Synced resources reads. */
  requiresFullScan?: true;
  /** The planned sync failure that this cause predicts, and the API server's error text that `detectFailure` expects. */
  predictedFailure?: { type: SyncFailure['type']; error: string };
  /** Replaces texts that mention Git or syncs, for sources that have neither. */
  textOverrides?: Partial<Record<SourceOrigin, Partial<Pick<Cause, 'title' | 'headline' | 'explanation'>>>>;
  /** Values of public Helm charts that remove this cause. */
  chartValues?: ChartValue[];
  /** Called for each field that differs. */
  detectFieldDiff?(diff: FieldDiff): Detection | undefined;
  /** Called for each target resource that has no live object. */
  detectMissingResource?(resource: ObservedResource, context: DiagnosisContext): Detection | undefined;
  /** Called for each live object that has no target manifest. */
  detectExtraResource?(resource: ObservedResource, context: DiagnosisContext): Detection | undefined;
  /** Called for each error of the last sync operation and each error condition. */
  detectFailure?(failure: AppFailure, context: DiagnosisContext): Detection | undefined;
  /** Called once per app. A detection with a `field` replaces the findings at and under that field. */
  detectInApp?(context: DiagnosisContext): LocatedDetection[];
}

export interface ChartValue {
  /** Matches the chart name. */
  chart: RegExp;
  /** Matches the finding's JSON pointer. Any path matches if omitted. */
  path?: RegExp;
  values: JsonObject;
  effect: string;
  /** Completes "the next sync" in the fix's title. */
  disruption?: string;
  /** Adds to `values`. The chart value is offered only if one of these applies. */
  existingSecrets?: ExistingSecretValue[];
}

/** Chart values that name an existing Secret, which replaces `keys` of a Secret that the chart generates. */
export interface ExistingSecretValue {
  secretName: RegExp;
  keys: string[];
  /** Dot-separated paths in the chart's values. Each is set to the name of the existing Secret. */
  valuePaths: string[];
  /** By dot-separated path. */
  otherValues?: Record<string, string>;
  /** A key that the existing Secret also needs, and where the chart stores its value. */
  additionalKey?: { key: string; secretName: RegExp; sourceKey: string };
}

export interface Detection extends Pick<Finding, 'label' | 'evidence' | 'isVolatile' | 'fieldManager'> {
  /** The field to highlight if the detection applies to a whole resource. */
  highlightPath?: FieldPath;
  /** In order of preference. */
  fixes: FixDescriptor[];
}

export interface LocatedDetection extends Detection {
  resource: ResourceRef | null;
  field: FieldPath | null;
  visibility: Finding['visibility'];
}

/** A fix as data. lib/fixes renders its edits for the app's source type and computes what the next sync does. */
export interface FixDescriptor extends Pick<Fix, 'title' | 'steps'> {
  /** Edits to the resource's target manifest. */
  edits?: ManifestEdit[];
  snippets?: Fix['snippets'];
  /** `edits` replace a value that Git has changed since the last sync. */
  overwritesTargetChange?: boolean;
  /** The last step is a sync. lib/fixes appends the command. */
  requiresSync?: true;
  /** Edits that a step makes to the live object before the sync. */
  liveEdits?: ManifestEdit[];
  /** Fields that a step removes from last-applied or from Argo CD's field ownership before the sync. */
  releasedPaths?: PathSegments[];
  /** A step deletes the live object before the sync. */
  deletesResource?: true;
  /** A step removes the resource from the source. */
  removesManifest?: true;
  /** A step terminates the running operation. */
  terminatesOperation?: true;
  /** A known chart value is a specific form of this fix. It precedes the fix, and has these additional steps. */
  chartValueSteps?: string[];
  /** The complete list of the app's sync options after the fix. */
  appSyncOptions?: string[];
}

export type ManifestEdit = ResourceEdits['manifestEdits'][number];
