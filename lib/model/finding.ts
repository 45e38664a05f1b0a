import type { FieldEdit } from '#lib/json/apply-edits.ts';
import type { FieldPath } from '#lib/json/path.ts';
import type { ResourceRef } from '#lib/kubernetes/resource.ts';
import { VERDICTS, type Verdict } from './verdict.ts';

export interface Snippet {
  language: 'yaml' | 'shell' | 'hcl' | 'diff';
  /** The destination of the text, such as "kustomization.yaml in overlays/prod". */
  caption: string;
  text: string;
}

/** Edits to the target manifest of one resource. */
export interface ResourceEdits {
  resource: ResourceRef;
  manifestEdits: FieldEdit[];
}

/** A fix for the root cause. Ignore rules are generated separately, on request, because they need a simulation. */
export interface Fix {
  title: string;
  /** Plain-text instructions, in order. */
  steps: string[];
  snippets: Snippet[];
  /** The edits that `snippets` render. Values are not redacted, so an `AppReport` omits this property. */
  edits?: ResourceEdits;
  /** What the next sync does after the fix is applied. */
  nextSync: string;
}

/** The reason and the expiry of an entry of the accept file. */
export interface Acceptance {
  reason: string;
  /** The last day on which the entry applies, as `YYYY-MM-DD` in UTC. */
  expires: string;
}

export interface Finding {
  /** Stable across scans, and unique within an app. */
  id: string;
  /** Null for the whole app. */
  resource: ResourceRef | null;
  /** A JSON pointer into the live object, or into the target for a target-only field. Null for a whole resource. */
  path: string | null;
  /**
   * The same path, with the keys of list items. When `visibility` is `diff` its indexes are those of `normalizedLive` and
   * `predictedLive`; otherwise those of `live` and `target`.
   */
  field: FieldPath | null;
  verdict: Verdict;
  cause: string;
  /** A short label for the diff's gutter, such as "kubectl edit". */
  label: string;
  /** Plain text. A quoted value is never truncated, so that redaction can match it. */
  evidence: string;
  /** Whether Argo CD's diff shows the field, an ignore rule hides it, or Argo CD does not compare it. */
  visibility: 'diff' | 'hidden-by-rule' | 'unseen';
  /** Noise that needs action, such as a field that self-heal reverts repeatedly. */
  urgent?: boolean;
  /** Noise that another system keeps changing, so that a rule must ignore it regardless of its value. */
  isVolatile?: boolean;
  /** The field manager that wrote the live value. */
  fieldManager?: string;
  /** The verbatim message from Argo CD or Kubernetes. */
  message?: string;
  /** Set if an unexpired entry of the accept file matches the finding. */
  acceptance?: Acceptance;
  /** In order of preference. */
  fixes: Fix[];
}

/** Lower is more urgent. Urgent noise ranks just after drift. */
export function getUrgencyRank({ verdict, urgent }: Pick<Finding, 'verdict' | 'urgent'>): number {
  return urgent && verdict === 'noise' ? VERDICTS.indexOf('drift') + 0.5 : VERDICTS.indexOf(verdict);
}

export function isHiddenChange({ visibility, verdict }: Pick<Finding, 'visibility' | 'verdict'>): boolean {
  return visibility === 'hidden-by-rule' && verdict !== 'noise';
}
