import { getOrCompute } from '#lib/utils/memoize.ts';
import type { Observation } from './observation.ts';

/** Owns the results that are derived from one Observation, such as its diagnosis, for that Observation's lifetime. */
interface ObservationContext {
  resultsByFunction: Map<unknown, unknown>;
}

const CONTEXT_KEY = Symbol('ObservationContext');

/**
 * The context is a non-enumerable property that is created on first use. A spread copy, a structured clone or JSON
 * therefore omits it, so a modified copy of an Observation never reads the original's results.
 */
function getObservationContext(observation: Observation & { [CONTEXT_KEY]?: ObservationContext }): ObservationContext {
  if (observation[CONTEXT_KEY]) return observation[CONTEXT_KEY];
  const context = { resultsByFunction: new Map() };
  Object.defineProperty(observation, CONTEXT_KEY, { value: context });
  return context;
}

/** Memoizes `compute` in the Observation's context. Further arguments are not part of the cache key. */
export function memoizePerObservation<Input extends Observation, Rest extends unknown[], Value>(
  compute: (observation: Input, ...rest: Rest) => Value,
): (observation: Input, ...rest: Rest) => Value {
  return (observation, ...rest) =>
    getOrCompute(getObservationContext(observation).resultsByFunction, compute, () =>
      compute(observation, ...rest),
    ) as Value;
}
