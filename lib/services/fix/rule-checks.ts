import { SkipError } from '#lib/checkout/skip-error.ts';
import { isValueGuard } from '#lib/jq/syntax.ts';
import type { IgnoreRule } from '#lib/model/application.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import { createRedactor } from '#lib/report/redaction/create-redactor.ts';
import type { RuleOutcome } from '#lib/rules/simulate/outcome.ts';

/** Throws a `SkipError` unless `newRules`, which have `outcome`, are safe to commit for the app. */
export function assertSafeRules(
  observation: AppObservation,
  newRules: IgnoreRule[],
  { sync, clears, errors }: RuleOutcome,
): void {
  const { name } = observation.app;
  // Argo CD ignores a runtime error, which an existing rule may have.
  if (sync === 'Unknown' || errors.some(({ type }) => type !== 'fails'))
    throw new SkipError(`Argo CD could not compare ${name} with the rule.`);
  const hiddenChange = clears.find(({ verdict }) => verdict !== 'noise');
  if (hiddenChange) throw new SkipError(`The rule would hide a real change to ${hiddenChange.title} in ${name}.`);

  // A value guard quotes the live value.
  const guards = newRules.flatMap(({ jqPathExpressions = [] }) => jqPathExpressions).filter(isValueGuard);
  const redactor = guards.length > 0 ? createRedactor(observation) : undefined;
  if (guards.some((guard) => redactor?.containsCredential(guard)))
    throw new SkipError('The rule would commit a credential.');
}
