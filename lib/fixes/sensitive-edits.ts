import type { FixDescriptor, ManifestEdit } from '#lib/diagnosis/cause.ts';
import type { DiagnosisContext } from '#lib/diagnosis/diagnosis-context.ts';
import { buildKubectlCommand, buildKubectlWriteSnippet } from '#lib/diagnosis/messages/commands.ts';
import { applyManifestEdits } from '#lib/json/apply-edits.ts';
import { getNestedArray, isObject, type Json, type JsonObject } from '#lib/json/json.ts';
import type { PathSegments } from '#lib/json/path.ts';
import { isCredentialField } from '#lib/kubernetes/credentials/credential-field.ts';
import { containsMask } from '#lib/kubernetes/masking/contains-mask.ts';
import type { ResourceRef } from '#lib/kubernetes/resource.ts';
import { isBuiltInKind } from '#lib/kubernetes/schema/built-in-kinds.ts';

/** A larger map has user-defined keys, which say nothing about each other. */
const MAX_CONTEXT_KEY_COUNT = 64;

/** Replaces a fix whose edits would write a mask or a credential into Git with one that has no edits. */
export function replaceSensitiveFix(
  descriptor: FixDescriptor,
  ref: ResourceRef | null,
  context: DiagnosisContext,
): FixDescriptor {
  const assignments = descriptor.edits?.filter(({ value }) => value !== undefined) ?? [];
  if (assignments.some(({ value }) => containsMask(value))) {
    return {
      title: descriptor.title,
      steps: [
        'The value is masked here, so this fix has no patch. Read the value from the cluster.',
        'Store it with the tool that manages your secrets. Do not commit it in plain text.',
      ],
    };
  }
  const manifest = context.findResource(ref)?.target ?? {};
  const credentialEdit = assignments.find((edit) => writesCredential(edit, manifest));
  if (!credentialEdit) return descriptor;
  const fix = {
    title: 'Move the value to a Secret',
    steps: [
      'The value contains a credential, so do not commit it.',
      'Store it in a Secret that is encrypted or managed outside Git, and reference that Secret in the manifest.',
    ],
  };
  if (!ref || !isBuiltInKind(ref) || !credentialEdit.segments.includes('env')) return fix;
  return {
    title: `${fix.title}, which restarts the pods`,
    steps: [
      ...fix.steps,
      "Before you commit, replace the variable's value with the same valueFrom in the live object. Otherwise an apply keeps both fields, and the sync fails.",
    ],
    snippets: [buildKubectlWriteSnippet(context, 'Edit the live object', ref, buildKubectlCommand(['edit'], ref))],
  };
}

/** A credential is detected by its context, such as an env name, so the edit is applied first. */
function writesCredential(edit: ManifestEdit, manifest: JsonObject): boolean {
  const listPath = edit.segments.slice(0, -1);
  const path =
    edit.segments.at(-1) === '-' ? [...listPath, getNestedArray(manifest, ...listPath).length] : edit.segments;
  return isCredentialField(applyManifestEdits(keepPathContext(manifest, edit.segments), [edit]), path);
}

/** Keeps the scalars next to each segment of `path`, so that checking one edit does not scan the whole manifest. */
function keepPathContext(value: Json, [segment, ...rest]: PathSegments): Json {
  if (segment === undefined) return value;
  const reduceChild = (child: Json, key: string | number): Json => {
    if (key === segment) return keepPathContext(child, rest);
    return isObject(child) || (Array.isArray(child) && child.some(isObject)) ? null : child;
  };
  if (Array.isArray(value)) return value.map(reduceChild);
  if (!isObject(value)) return value;
  const keys = Object.keys(value);
  const keptKeys = keys.length > MAX_CONTEXT_KEY_COUNT ? keys.filter((key) => key === segment) : keys;
  return Object.fromEntries(keptKeys.map((key) => [key, reduceChild(value[key] ?? null, key)]));
}
