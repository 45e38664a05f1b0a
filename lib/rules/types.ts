import type { AnnotationRule } from '#lib/diff/ignore/annotation-rules.ts';
import type { FieldPath } from '#lib/json/path.ts';
import type { ResourceRef } from '#lib/kubernetes/resource.ts';
import type { IgnoreRule } from '#lib/model/application.ts';
import type { ResourceOverride } from '#lib/model/observation.ts';
import type { OutcomeField, RuleOutcome } from './simulate/outcome.ts';

export const RULE_SCOPES = ['resource', 'kind', 'fleet'] as const;
/** `auto` uses a JSON pointer where that is safe, and a jq expression otherwise. */
export const RULE_METHODS = ['auto', 'pointer', 'jq', 'manager'] as const;

export type RuleScope = (typeof RULE_SCOPES)[number];
export type RuleMethod = (typeof RULE_METHODS)[number];

/** A field of the diff. A `Finding` is assignable to this type. */
export interface SelectedField {
  resource: ResourceRef | null;
  field: FieldPath | null;
}

export interface RuleRequest {
  /** `noise` selects every finding with that verdict. */
  fields: SelectedField[] | 'noise';
  scope?: RuleScope;
  method?: RuleMethod;
  /** Also cover the fields that are known to differ again. The default is true for the noise of a self-healing app. */
  includesRecurringFields?: boolean;
  /** Put the generated pointers in resource annotations, which Argo CD supports from 3.6. */
  usesAnnotations?: boolean;
}

/** The parts of Argo CD's configuration that a rule changes. */
export interface RuleSet {
  ignoreDifferences: IgnoreRule[];
  syncOptions: string[];
  overrides: ResourceOverride[];
  /** Undefined means the rules of the current annotations. */
  annotationRules?: AnnotationRule[];
  /** Undefined means the app's current compare options. */
  compareOptions?: string[];
}

/** The existing rules merged with generated ones, and the simulated outcome. */
export interface RuleProposal extends RuleSet {
  scope: RuleScope;
  /** Only the generated rules. Empty if no selected field can be ignored. */
  added: IgnoreRule[];
  /** The selected fields for which no rule was generated. */
  rejectedFields: RejectedField[];
  /** Side effects to review before committing. */
  warnings: string[];
  outcome: RuleOutcome;
}

export interface RejectedField extends OutcomeField {
  reason: string;
  /** The title of the finding's first root fix. */
  instead?: string;
}
