import { load } from 'js-yaml';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { runCli } from '#test/cli.ts';
import { loadRecording } from '#test/replay/recordings.ts';
import { startReplay } from '#test/replay/server.ts';

let replay;
const runCommand = (args, input) => runCli(args.split(' '), { replay, input });
const createRuleYaml = (entries) => `- group: apps\n  kind: Deployment\n  ${entries}\n`;

beforeAll(async () => {
  replay = await startReplay({
    recordings: [
      'autoscaled-replicas',
      'scaled-by-hand',
      'three-causes-at-once',
      'rule-without-group',
      'rule-hides-new-image',
      'rule-works-pointer',
    ],
  });
});
afterAll(() => replay.close());

describe.concurrent('ignore', () => {
  test('names the version that --format annotation requires', async () => {
    const { code, stderr } = await runCommand('ignore autoscaled-replicas --format annotation');
    expect([code, stderr]).toEqual([2, expect.stringContaining('requires Argo CD 3.6, and the server runs v3.5')]);
  });

  test('prints YAML that check accepts, with the outcome in comments', async () => {
    const { code, stdout } = await runCommand('ignore autoscaled-replicas');
    expect(code).toBe(0);
    expect(stdout).toContain('# autoscaled-replicas would be Synced (exact).');
    expect(load(stdout).spec.ignoreDifferences[0].jsonPointers).toEqual(['/spec/replicas']);
    const checked = await runCommand('check autoscaled-replicas --rules - --json', stdout);
    expect(checked).toMatchObject({
      code: 0,
      json: { results: [{ sync: 'Synced', exact: true, hides: [], overwrites: [] }] },
    });
  });

  test('generates no rule for a manual edit', async () => {
    expect((await runCommand('ignore scaled-by-hand --json')).json).toMatchObject({ ignoreDifferences: [], added: [] });
  });

  test('fails when a fleet-wide rule would hide a change in another app', async () => {
    const { code, stdout } = await runCommand('ignore autoscaled-replicas --format argocd-cm');
    expect(code).toBe(1);
    expect(stdout).toContain('In scaled-by-hand the rule would hide Deployment/checkout spec.replicas (drift)');
  });

  test('rejects a format that does not support the scope', async () => {
    expect(await runCommand('ignore autoscaled-replicas --scope fleet --format kubectl')).toMatchObject({
      code: 2,
      stdout: '',
    });
  });
});

describe.concurrent('check', () => {
  test('fails on a rule that hides a real change', async () => {
    const { code, stdout } = await runCommand(
      'check three-causes-at-once --rules -',
      createRuleYaml('jsonPointers: [/spec]'),
    );
    expect(code).toBe(1);
    expect(stdout).toContain('image (pending)');
  });

  test('fails on jq that does not compile, and reports its line', async () => {
    const { code, stdout } = await runCommand(
      'check autoscaled-replicas --rules -',
      createRuleYaml('jqPathExpressions: [".spec | nope"]'),
    );
    expect(code).toBe(1);
    expect(stdout).toContain('Line 3: the jq expression does not compile');
  });

  test('fails on a rule that compiles and makes the app Unknown', async () => {
    const rule = createRuleYaml(`jqPathExpressions: ['select(.metadata.name == "checkout")']`);
    const { code, stdout } = await runCommand('check autoscaled-replicas --rules -', rule);
    expect(code).toBe(1);
    expect(stdout).toContain('would be Unknown');
  });

  test.each([
    ['', 'empty'],
    [createRuleYaml('jsonPointers: /spec'), 'line 3'],
  ])('exits 2 for the rules file %j', async (input, message) => {
    const { code, json } = await runCommand('check autoscaled-replicas --rules - --json', input);
    expect(code).toBe(2);
    expect(json.errors[0].message).toContain(message);
  });
});

describe.concurrent('doctor', () => {
  test('lists every rule, and fails on one that hides a change', async () => {
    const { code, json } = await runCommand('doctor --json');
    expect(code).toBe(1);
    expect(json.rules.map(({ app, index, problems }) => [app, index, problems]).sort()).toEqual([
      ['rule-hides-new-image', 0, ['hides-change']],
      ['rule-without-group', 0, ['matches-nothing']],
      ['rule-works-pointer', 0, []],
    ]);
  });

  test('counts a rule that may hide a real change in the summary', async () => {
    const recording = loadRecording('rule-works-pointer');
    const deployment = recording.managedResources.items.find(({ kind }) => kind === 'Deployment');
    // The first entry manages the replica count.
    deployment.liveState = deployment.liveState.replace('kube-controller-manager', 'script');
    recording.managedResources.items = [deployment];
    const { spec, status } = recording.application;
    spec.syncPolicy = { syncOptions: ['RespectIgnoreDifferences=true'] };
    status.history[0].revision = 'a'.repeat(40);
    const server = await startReplay({ recordings: [recording] });
    const { stdout } = await runCli(['doctor'], { replay: server }).finally(() => server.close());
    expect(stdout).toMatch(/^Audited 1 rule: none with a problem, 1 with a note to review[^]*may be a real change/);
  });

  test('prints the corrected rule, and exits 0 for a rule that only matches nothing', async () => {
    const { code, stdout } = await runCommand('doctor rule-without-group');
    expect(code).toBe(0);
    expect(stdout).toContain('- group: apps');
  });
});
