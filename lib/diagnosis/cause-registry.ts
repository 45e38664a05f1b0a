import type { Cause } from './cause.ts';
import { admissionMutation } from './causes/admission-mutation.ts';
import { annotationTooLong } from './causes/annotation-too-long.ts';
import { autoscaler } from './causes/autoscaler.ts';
import { controllerOwned } from './causes/controller-owned.ts';
import { duplicateKey } from './causes/duplicate-key.ts';
import { emptyValue } from './causes/empty-value.ts';
import { equivalentValue } from './causes/equivalent-value.ts';
import { expiringJob } from './causes/expiring-job.ts';
import { failedHook } from './causes/failed-hook.ts';
import { failedSync } from './causes/failed-sync.ts';
import { generatedValue } from './causes/generated-value.ts';
import { gitChange } from './causes/git-change.ts';
import { harmfulRule } from './causes/harmful-rule.ts';
import { immutableField } from './causes/immutable-field.ts';
import { injectedCaBundle } from './causes/injected-ca-bundle.ts';
import { invalidManifest } from './causes/invalid-manifest.ts';
import { invalidRule } from './causes/invalid-rule.ts';
import { leftoverField } from './causes/leftover-field.ts';
import { liveConflict } from './causes/live-conflict.ts';
import { lostListItems } from './causes/lost-list-items.ts';
import { manualDelete } from './causes/manual-delete.ts';
import { manualEdit } from './causes/manual-edit.ts';
import { misplacedHook } from './causes/misplaced-hook.ts';
import { missingCrd } from './causes/missing-crd.ts';
import { notPermitted } from './causes/not-permitted.ts';
import { operatorChild } from './causes/operator-child.ts';
import { renderError } from './causes/render-error.ts';
import { repeatedResource } from './causes/repeated-resource.ts';
import { replaceConflict } from './causes/replace-conflict.ts';
import { restartAnnotation } from './causes/restart-annotation.ts';
import { schemaError } from './causes/schema-error.ts';
import { serverDefault } from './causes/server-default.ts';
import { sharedResource } from './causes/shared-resource.ts';
import { stuckHook } from './causes/stuck-hook.ts';
import { stuckSync } from './causes/stuck-sync.ts';
import { unexplained } from './causes/unexplained.ts';
import { unknownField } from './causes/unknown-field.ts';
import { unseenEdit } from './causes/unseen-edit.ts';
import { webhookUnavailable } from './causes/webhook-unavailable.ts';

/** In detection order: the first match wins, so specific causes precede general ones. */
export const CAUSES: Cause[] = [
  sharedResource,
  repeatedResource,
  misplacedHook,
  expiringJob,
  lostListItems,

  invalidRule,
  harmfulRule,
  notPermitted,
  renderError,
  stuckHook,
  failedHook,
  webhookUnavailable,
  missingCrd,
  annotationTooLong,
  duplicateKey,
  replaceConflict,
  immutableField,
  schemaError,
  liveConflict,
  invalidManifest,
  stuckSync,
  failedSync,

  leftoverField,
  generatedValue,
  restartAnnotation,
  equivalentValue,
  emptyValue,
  serverDefault,
  injectedCaBundle,
  autoscaler,
  controllerOwned,
  admissionMutation,
  operatorChild,

  unknownField,
  unseenEdit,
  manualEdit,
  manualDelete,
  gitChange,
  unexplained,
];

const CAUSES_BY_ID = new Map(CAUSES.map((cause) => [cause.id, cause]));

export function getCauseById(id: string): Cause | undefined {
  return CAUSES_BY_ID.get(id);
}
