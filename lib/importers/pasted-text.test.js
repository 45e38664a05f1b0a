import { describe, expect, test } from 'vitest';
import { compareInputs, readImportFixture } from '#test/compare-inputs.js';

const TIMESTAMP = '2027-01-07T18:01:10.1234567Z';
const prefixLines = (prefix) => (text) => text.replace(/^/gm, prefix);
const surroundText = (before, after) => (text) => `${before}\n${text}\n${after}`;

const WRAPPERS = {
  'GitHub Actions': (text) =>
    prefixLines(`${TIMESTAMP} `)(
      `##[group]Run make show\nmake show\nshell: /usr/bin/bash -e {0}\n##[endgroup]\n${text}\n##[error]Process completed with exit code 1.`,
    ),
  'gh run view': prefixLines(`deploy\tShow\t${TIMESTAMP} `),
  GitLab: surroundText(
    'section_start:1700000000:step_script\r\x1b[0KExecuting "step_script" stage of the job script\n$ make show',
    'section_end:1700000009:step_script\r\x1b[0K\nJob succeeded',
  ),
  Jenkins: prefixLines('18:01:10  '),
  'Cloud Build': prefixLines('Step #2 - "show": '),
  'Docker Compose': prefixLines('runner-1  | '),
  'a blockquote': prefixLines('> '),
  'color codes': prefixLines('\x1b[32m'),
  'blank lines': (text) => text.replaceAll('\n', '\n\n'),
  'Git Bash': surroundText('me@BOX MINGW64 ~/infra (main)\n$ make show', 'me@BOX MINGW64 ~/infra (main)\n$ '),
  Starship: surroundText('infra on main [!]\n❯ make show', ''),
  'kube-ps1': surroundText('(⎈|prod:default) me@box ~ % make show', ''),
  'a root shell': surroundText('bash-5.2# make show', 'bash-5.2# '),
  "Helm's debug log": surroundText('level=DEBUG msg="Chart path"\ninstall.go:225: [debug] CHART PATH: /chart', ''),
  Jira: surroundText('{code:yaml}', '{code}'),
  'an inline code fence': (text) => `\`\`\`${text.trim()}\`\`\``,
};

const renderConfigMap = (name) =>
  `---\n# Source: shop/templates/config.yaml\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`;

const APPLY_ERROR = `Error: Provider produced inconsistent result after apply

When applying changes to kubernetes_manifest.quota, provider
"provider[\\"registry.terraform.io/hashicorp/kubernetes\\"]" produced an
unexpected new value: .object.spec.hard["requests.cpu"]: was
cty.StringVal("0.5"), but now cty.StringVal("500m").
`;

function summarizeResult(sides) {
  try {
    const { findings, headline } = compareInputs(...sides).report;
    return [headline, ...findings.map(({ verdict, path }) => `${verdict} ${path}`)].join('\n');
  } catch (error) {
    return error.message;
  }
}

describe.each([
  ['manifests', [readImportFixture('pasted/live.yaml'), readImportFixture('desired.yaml')], /\n\w+ \/spec/],
  ['Helm renders', [renderConfigMap('a') + renderConfigMap('b'), renderConfigMap('a')], /second render removes/],
  ['a JSON plan', [readImportFixture('plan.json')], /\nnoise/],
  ['a failed apply', [APPLY_ERROR], /The apply failed/],
  ['argocd app diff', [readImportFixture('pasted/argocd-app-diff.txt')], /`argocd app diff`/],
])('%s', (_, [firstSide, ...otherSides], expectedPattern) => {
  const expected = summarizeResult([firstSide, ...otherSides]);

  test.each(Object.keys(WRAPPERS))('the result is the same with %s', (name) => {
    const actual = summarizeResult([WRAPPERS[name](firstSide), ...otherSides]);
    expect(actual).toMatch(expectedPattern);
    expect(actual).toBe(expected);
  });
});

test('keeps the timestamps of a log inside a manifest', () => {
  const createManifest = (time) =>
    `${renderConfigMap('a')}data:\n  log: |\n${`    job\tstep\t${time} started\n`.repeat(20)}`;
  expect(summarizeResult([createManifest('10:00:00'), createManifest('11:00:00')])).toContain('pending /data/log');
});
