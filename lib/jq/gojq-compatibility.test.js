import { expect, test } from 'vitest';
import { findGojqIncompatibility, findNameMissingInGojq, isPossiblyValidInGojq } from './gojq-compatibility.ts';

// The expected results are those of gojq.Compile in 0.12.17 and 0.12.19, with Argo CD's compiler options.
test.each([
  ['.spec | debug | .replicas', 'debug'],
  ['.spec | debug("message")', 'debug'],
  ['.spec | select(. != {}) | keys_unsorted', 'keys_unsorted'],
  ['.spec | select($__loc__.line == 1)', '$__loc__'],
  ['.spec | select({$__loc__} != null)', '$__loc__'],
  ['.spec | select($ARGS != null)', '$ARGS'],
  ['.data.debug', undefined],
  ['.data | select(.level == "debug $__loc__")', undefined],
  ['.data | select({debug} != null)', undefined],
  ['def debug: .; .data | debug', undefined],
  ['.data | . as $ARGS | select($ARGS != null)', undefined],
])('the name in %s that gojq lacks is %s', (expression, expected) => {
  expect(findNameMissingInGojq(expression)).toBe(expected);
});

test.each(['def f: debug; .a | f', '.a | . as $x | select($ARGS != null)', '.a | select({b: debug} != null)'])(
  'reports %s as incompatible although its compile error is not detected',
  (expression) => {
    expect(findGojqIncompatibility(expression)).toBeDefined();
  },
);

test.each([
  ['leaf_paths', false],
  ['pow10', false],
  ['recurse_down', false],
  ['_plus', true],
])('gojq may compile %s, which jq lacks: %s', (name, expected) => {
  expect(isPossiblyValidInGojq(`.spec | select(${name})`)).toBe(expected);
});
