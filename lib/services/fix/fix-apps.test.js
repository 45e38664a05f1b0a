import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeFileChanges } from '#lib/clients/git/write-files.ts';
import { toYaml } from '#lib/yaml/serialize.ts';
import {
  createRecordedRepository,
  createRepository,
  getRecordedManifests,
  listChangedLines,
  runFix,
} from '#test/fix-repository.js';
import { loadRecording } from '#test/replay/recordings.ts';

async function fixRecording(name, { editFiles, ...input } = {}) {
  const recording = loadRecording(name);
  const manifests = getRecordedManifests(recording).map(toYaml).join('---\n');
  const directory = createRecordedRepository(recording, editFiles?.(manifests, recording));
  const runAgain = () =>
    runFix({
      directories: [directory],
      recordings: [recording],
      apps: [recording.application.metadata.name],
      ...input,
    });
  const result = await runAgain();
  return { ...result, runAgain, lines: listChangedLines(result.diff).map((line) => line.replace(/ +/, ' ')) };
}

const listReasons = ({ skipped }) =>
  skipped
    .filter(({ type }) => type !== 'not-selected')
    .map(({ reason }) => reason)
    .join('\n');

describe('manifest edits', () => {
  test('writes an equivalent value as the cluster stores it', async () => {
    const { lines, fixed } = await fixRecording('certificate-duration-respelled');
    expect(lines).toEqual([
      '- duration: 2160h',
      '+ duration: 2160h0m0s',
      '- renewBefore: 360h',
      '+ renewBefore: 360h0m0s',
    ]);
    expect(fixed.map(({ method }) => method)).toEqual(['manifest', 'manifest']);
  });

  test('removes replicas if the autoscaler owns the field under server-side apply', async () => {
    const { lines, skipped } = await fixRecording('three-causes-at-once-ssa');
    expect(lines).toEqual(['- replicas: 1']);
    expect(skipped.map(({ finding, type }) => [finding.verdict, type])).toEqual([
      ['drift', 'not-selected'],
      ['pending', 'not-selected'],
    ]);
  });

  test('moves hook annotations without leaving an empty map', async () => {
    const { changes } = await fixRecording('hook-on-pod-template');
    expect(changes[0].after).toContain('\n  annotations:\n    argocd.argoproj.io/hook: Sync\n');
    expect(changes[0].after).not.toContain('annotations: {}');
  });

  test('copies a live edit only with adopt', async () => {
    expect((await fixRecording('scaled-by-hand')).changes).toEqual([]);
    expect((await fixRecording('scaled-by-hand', { adopt: true })).lines).toEqual(['- replicas: 1', '+ replicas: 3']);
  });

  test('does not adopt a live edit over a pending change in Git', async () => {
    const result = await fixRecording('image-changed-in-git-and-by-hand', { adopt: true });
    expect(result.changes).toEqual([]);
    expect(listReasons(result)).toContain('Git has also changed the field');
  });

  test('never adopts the value of a Secret', async () => {
    expect((await fixRecording('secrets-really-changed', { adopt: true })).changes).toEqual([]);
  });

  test.each([
    ['duplicate-env-then-changed', /Restarts the pods of Deployment orders/],
    ['immutable-selector', /The fix is a manual step/],
  ])('writes nothing for the defect in %s', async (name, reason) => {
    const result = await fixRecording(name);
    expect(result.changes).toEqual([]);
    expect(listReasons(result)).toMatch(reason);
  });
});

describe('ignore rules', () => {
  test('uses a rule if removing replicas would scale the Deployment', async () => {
    const { changes, lines, fixed } = await fixRecording('autoscaled-replicas');
    expect(changes.map(({ path }) => path)).toEqual(['argocd/application.yaml']);
    expect(lines).toEqual(expect.arrayContaining(['+ - /spec/replicas', '+ - RespectIgnoreDifferences=true']));
    expect(fixed).toMatchObject([{ method: 'rule' }]);
  });

  test('also ignores a declared null, which a sync would apply over the ignored annotation', async () => {
    const { changes } = await fixRecording('restarted-null-annotations');
    expect(changes[0].after).toContain('.spec.template.metadata.annotations | select(. == null or . == {})');
  });

  test('keeps the existing rules', async () => {
    const { lines } = await fixRecording('rule-without-group');
    expect(lines.filter((line) => line.startsWith('-'))).toEqual([]);
    expect(lines).toContain('+ - group: apps');
  });

  test('corrects an existing rule that creates the difference', async () => {
    const result = await fixRecording('rule-jq-selects-one-side');
    expect(result.changes[0].after).not.toContain('example.com/canary');
    expect(result.changes[0].after).toContain('.weight');
    expect(listReasons(result)).toBe('');
  });

  test('skips the rule if two files declare the Application', async () => {
    const copyApplication = (_, { application: { metadata, spec } }) => ({
      'argocd/copy.yaml': toYaml({
        apiVersion: 'argoproj.io/v1alpha1',
        kind: 'Application',
        metadata: { name: metadata.name },
        spec,
      }),
    });
    const result = await fixRecording('autoscaled-replicas', { editFiles: copyApplication });
    expect(result.changes).toEqual([]);
    expect(listReasons(result)).toContain('declared more than once');
  });

  test('does not edit a copy of an Application that an ApplicationSet generates', async () => {
    expect((await fixRecording('applicationset-owned')).changes).toEqual([]);
  });
});

describe('the checkout', () => {
  test.each([
    'certificate-duration-respelled',
    'autoscaled-replicas',
    'webhook-injects-sidecar',
    'hook-on-pod-template',
    'rule-jq-selects-one-side',
  ])('is not changed by a second run for %s', async (name) => {
    const { changes, runAgain } = await fixRecording(name);
    expect(changes).not.toEqual([]);
    writeFileChanges(changes);
    const secondResult = await runAgain();
    expect(secondResult).toMatchObject({ changes: [], errors: [] });
    expect(new Set(secondResult.skipped.map(({ type }) => type))).toEqual(new Set(['already-fixed']));
  });

  test.each([
    ['another field', 'storefront-tls', 'other-tls', 'spec.secretName'],
    ['the field to fix', '2160h', '720h', 'spec.duration'],
  ])('is rejected if it differs from what Argo CD compared in %s', async (_, text, replacement, field) => {
    const editFiles = (manifests) => ({ 'app.yaml': manifests.replace(text, replacement) });
    const { changes, errors } = await fixRecording('certificate-duration-respelled', { editFiles });
    expect(changes).toEqual([]);
    expect(errors).toMatchObject([
      { message: expect.stringContaining(`does not render ${field} of Certificate storefront`) },
    ]);
  });

  test('is rejected if a manifest does not parse', async () => {
    const editFiles = (manifests) => ({ 'app.yaml': manifests.replace('  duration', '\tduration') });
    const { changes, errors } = await fixRecording('certificate-duration-respelled', { editFiles });
    expect(changes).toEqual([]);
    expect(errors).toMatchObject([{ message: expect.stringMatching(/^app\.yaml: Invalid YAML on line \d+/) }]);
  });

  test('is not read through a symlink that leaves it', async () => {
    const recording = loadRecording('certificate-duration-respelled');
    const outside = createRecordedRepository(recording);
    const directory = createRepository({}, recording.application.spec.source.repoURL);
    symlinkSync(join(outside, 'app.yaml'), join(directory, 'app.yaml'));
    const { changes, errors } = await runFix({ directories: [directory], recordings: [recording] });
    expect(changes).toEqual([]);
    expect(errors).toHaveLength(1);
  });

  test('is edited only inside the given directory', async () => {
    const recording = loadRecording('certificate-duration-respelled');
    const directory = createRecordedRepository(recording);
    mkdirSync(join(directory, 'docs'));
    const result = await runFix({ directories: [join(directory, 'docs')], recordings: [recording] });
    expect(result.changes).toEqual([]);
    expect(listReasons(result)).toContain('app.yaml is outside the directories');
  });
});
