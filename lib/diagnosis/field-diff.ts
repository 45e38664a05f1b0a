import { getNestedArray, getNestedField, type Json, type JsonObject } from '#lib/json/json.ts';
import { toPathSegments, type FieldPath, type PathSegments } from '#lib/json/path.ts';
import { resolveFieldPath, type DiffSides } from '#lib/json/resolve-field-path.ts';
import type { Difference } from '#lib/json/structural-diff.ts';
import { findFieldOwners, type FieldOwner } from '#lib/kubernetes/managed-fields.ts';
import { isSecret } from '#lib/kubernetes/resource.ts';
import { getMergeKey } from '#lib/kubernetes/schema/merge-keys.ts';
import type { Finding } from '#lib/model/finding.ts';
import { isLabelMapField } from '#lib/kubernetes/schema/free-form-maps.ts';
import type { ObservedResource } from '#lib/model/observation.ts';
import type { DiagnosisContext } from './diagnosis-context.ts';
import {
  classifyFieldManager,
  isAppliedServerSide,
  type ManagerIdentity,
} from './evidence/ownership/field-managers.ts';
import { getTargetChange, type TargetChange } from './evidence/source/target-change.ts';

export type ClassifiedManagerEntry = FieldOwner & ManagerIdentity;

/** One differing field, with the evidence that all detectors share. */
export class FieldDiff {
  readonly context: DiagnosisContext;
  readonly resource: ObservedResource;
  /** The two documents that `path` indexes. */
  readonly sides: DiffSides;
  readonly difference: Difference;
  readonly visibility: Finding['visibility'];
  readonly path: FieldPath;
  /** The map keys of `path`, without its list items. */
  readonly keys: string[];
  /** The value in the live object, before ignore rules and normalization. `null` becomes `undefined`. */
  readonly liveValue: Json | undefined;
  /** The value in the target manifest, likewise. */
  readonly targetValue: Json | undefined;
  readonly liveSegments: PathSegments;
  /** The field's path in the target manifest, whether or not the field exists there. */
  readonly targetSegments: PathSegments;
  readonly fieldManagers: ClassifiedManagerEntry[];
  private cachedTargetChange?: TargetChange;

  constructor(
    context: DiagnosisContext,
    resource: ObservedResource,
    sides: DiffSides,
    difference: Difference,
    visibility: Finding['visibility'],
  ) {
    this.context = context;
    this.resource = resource;
    this.sides = sides;
    this.difference = difference;
    this.visibility = visibility;
    this.path = difference.path;
    this.keys = this.path.filter((segment) => typeof segment === 'string');
    const liveField = resolveFieldPath(this.path, sides, resource.live, 'live');
    const targetField = resolveFieldPath(this.path, sides, resource.target, 'desired');
    this.liveValue = liveField.value ?? undefined;
    this.targetValue = targetField.value ?? undefined;
    this.liveSegments = liveField.segments;
    this.targetSegments = [
      ...targetField.segments,
      ...toPathSegments('desired', this.path).slice(targetField.segments.length),
    ];
    this.fieldManagers = this.findManagedFieldsEntries().map((entry) => ({
      ...entry,
      ...classifyFieldManager(entry, resource, context),
    }));
  }

  get key(): string {
    return this.keys.at(-1) ?? '';
  }

  get type(): Difference['type'] {
    if (this.difference.type === 'reordered') return 'reordered';
    if (this.liveValue === undefined) return 'desired-only';
    return this.targetValue === undefined ? 'live-only' : 'changed';
  }

  get isListItem(): boolean {
    return typeof this.path.at(-1) === 'object';
  }

  /** Whether the field is the merge key of its list item and differs, so that an apply treats the items as unrelated. */
  get isListKeyChange(): boolean {
    const isItemField = !this.isListItem && typeof this.path.at(-2) === 'object';
    if (!isItemField || this.liveValue === undefined) return false;
    const { resource, context, key } = this;
    const mergeKey = getMergeKey(resource.ref, this.liveSegments.slice(0, -2));
    // Server-side apply identifies a port by its protocol too, which defaults to TCP.
    if (key === 'protocol' && mergeKey)
      return this.liveValue !== (this.targetValue ?? 'TCP') && isAppliedServerSide(resource, context);
    return this.type === 'changed' && mergeKey === key;
  }

  /** Whether the field is Secret data, whose values are masked. */
  get isMasked(): boolean {
    return isSecret(this.resource.ref) && this.keys[0] === 'data';
  }

  /** Whether the field is in a map with user-defined keys, which no schema prunes, defaults or normalizes. */
  get isFreeForm(): boolean {
    return /^(data|binaryData)$/.test(this.keys[0] ?? '') || this.keys.slice(-2).some(isLabelMapField);
  }

  /** If false, an empty `fieldManagers` is not evidence. */
  get hasManagedFields(): boolean {
    return getNestedArray(this.resource.live, 'metadata', 'managedFields').length > 0;
  }

  /** Whether the field has no manager other than the GitOps controller. Also true if it has no manager at all. */
  get isManagedOnlyByGitOps(): boolean {
    return this.hasManagedFields && this.fieldManagers.every(({ role }) => role === 'gitops');
  }

  /** A user tool that manages this field itself, as opposed to an atomic list that contains it. */
  get userManager(): ClassifiedManagerEntry | undefined {
    return this.fieldManagers.find(({ role, atomicAncestorPath }) => role === 'user' && !atomicAncestorPath);
  }

  /** Computed lazily, because it can require an API request. */
  get targetChange(): TargetChange {
    return (this.cachedTargetChange ??= getTargetChange(this));
  }

  get isTargetUnchanged(): boolean {
    return this.targetChange.state === 'unchanged' || this.targetChange.state === 'likely-unchanged';
  }

  findFieldManager(...roles: ClassifiedManagerEntry['role'][]): ClassifiedManagerEntry | undefined {
    return this.fieldManagers.find(({ role }) => roles.includes(role));
  }

  /** Returns this field's value in another version of the target manifest. */
  getManifestValue(manifest: JsonObject | null | undefined): Json | undefined {
    return resolveFieldPath(this.path, this.sides, manifest, 'desired').value ?? undefined;
  }

  private findManagedFieldsEntries(): FieldOwner[] {
    const { live } = this.resource;
    if (!live) return [];
    if (this.liveSegments.length < this.path.length) {
      const missingSegments = this.path
        .slice(this.liveSegments.length)
        .map((segment) => (typeof segment === 'string' ? segment : -1));
      // In `managedFields`, a map whose last key was removed is indistinguishable from an atomic map.
      return findFieldOwners(live, [...this.liveSegments, ...missingSegments]).filter(
        ({ atomicAncestorPath }) => !atomicAncestorPath || Array.isArray(getNestedField(live, ...atomicAncestorPath)),
      );
    }
    const entries = findFieldOwners(live, this.liveSegments);
    // Server-side apply records a Secret key under `stringData` if the manifest declared it there.
    return entries.length === 0 && this.isMasked
      ? findFieldOwners(live, ['stringData', ...this.liveSegments.slice(1)])
      : entries;
  }
}
