import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compareInputs, readImportFixture } from '#test/compare-inputs.js';
import { summarizeFindings } from '#test/import-cases.js';
import { observeRecording } from '#test/replay/observe.ts';
import { parseDocuments } from '#lib/yaml/parse-documents.ts';
import { analyzeListReplacement } from '#lib/json/patch/list-replacement.ts';
import { applyJsonPatch } from '#lib/importers/kustomize/json-6902.ts';
import { buildAppReport } from '#lib/report/build-report.ts';
import { testCause } from '#test/cause-tester.js';
import { lostListItems } from './lost-list-items.ts';

const parseYaml = (text) => parseDocuments(text)[0].value;
const getSuggestedPatch = ({ findings }) => parseYaml(findings[0].fixes[0].snippets[0].text);
const BASE = parseYaml(readImportFixture('base.yaml'));
const withSources = (sources) => ({ ...BASE, spec: { sources } });

const WEB_POOL = { name: 'web', size: 2, zone: 'a' };
const DEPLOYED = { kind: 'Widget', deployed: { spec: { pools: [WEB_POOL, { name: 'batch', size: 1 }] } } };
const PATCHED = { ...DEPLOYED, target: { spec: { pools: [{ name: 'web', size: 6 }] } } };

testCause(lostListItems, {
  matches: {
    'a patch that replaces the list of a custom resource': {
      ...PATCHED,
      source: 'Kustomize',
      finding: { path: '/spec/pools', evidence: /batch/ },
      fix: { text: /op: test/ },
    },
  },
  nonMatches: {
    'a removed item': {
      ...DEPLOYED,
      source: 'Kustomize',
      target: { spec: { pools: [WEB_POOL] } },
      causes: ['git-change'],
    },
    'a source without patches': { ...PATCHED, causes: ['git-change'] },
  },
});

describe("in a parent app's diff", () => {
  test('reports the loss as one defect, with the intended patch', async () => {
    const report = buildAppReport(await observeRecording('overlay-drops-sources'));
    expect(summarizeFindings(report)).toEqual(['defect lost-list-items /spec/sources']);
    expect(report.findings[0].evidence).toMatch(/sources\[name=extras\].*valuesObject\.priorityClassName/);
    expect(getSuggestedPatch(report)).toEqual([
      { op: 'test', path: '/spec/sources/0/name', value: 'chart' },
      { op: 'add', path: '/spec/sources/0/helm/valuesObject/replicas', value: 6 },
    ]);
  });

  const setHelmValues = (source, valuesObject) => ({ ...source, helm: { valuesObject } });
  test.each(
    Object.entries({
      'a source is removed': ([chart]) => [chart],
      'a source is removed and the other upgraded': ([chart]) => [{ ...chart, targetRevision: 'v2' }],
      'a source is removed with a value that used it': ([chart]) => [setHelmValues(chart, { replicas: 2 })],
      'one value is removed and another changed': ([chart, extras]) => [setHelmValues(chart, { replicas: 6 }), extras],
    }),
  )('reports no loss when %s', async (_, edit) => {
    const observation = await observeRecording('overlay-drops-sources');
    const [child] = observation.resources;
    const editSources = (state) => ({ ...state, spec: { ...state.spec, sources: edit(child.live.spec.sources) } });
    const resources = [
      { ...child, target: editSources(child.target), predictedLive: editSources(child.predictedLive) },
    ];
    expect(buildAppReport({ ...observation, resources }).verdict).toBe('pending');
  });
});

describe('in an overlay', () => {
  test('the suggested patch produces the build output of the correct overlay', () => {
    const { manifest } = applyJsonPatch(
      BASE,
      getSuggestedPatch(compareInputs(BASE, readImportFixture('rendered.yaml')).report),
    );
    expect(manifest).toEqual(parseYaml(readImportFixture('kustomize/json6902/rendered.yaml')));
  });

  test('matches an unnamed item by its fields and appends a new item', () => {
    const more = { repoURL: 'https://other.example.com', path: 'more' };
    expect(
      getSuggestedPatch(compareInputs(BASE, withSources([{ helm: { valuesObject: { replicas: 6 } } }, more])).report),
    ).toEqual([
      { op: 'test', path: '/spec/sources/0/name', value: 'chart' },
      { op: 'add', path: '/spec/sources/0/helm/valuesObject/replicas', value: 6 },
      { op: 'add', path: '/spec/sources/-', value: more },
    ]);
  });

  test('accepts a remove operation and reports an add that overwrites a list', () => {
    const change = { op: 'add', path: '/spec/sources/0/targetRevision', value: '3' };
    expect(compareInputs(BASE, [{ op: 'remove', path: '/spec/sources/1' }, change]).report.verdict).toBe('pending');
    const rules = [{ op: 'add', path: '/spec/ignoreDifferences', value: [{ kind: 'Service' }] }];
    expect(compareInputs(readImportFixture('kustomize/create-list/rendered.yaml'), rules).report.verdict).toBe(
      'defect',
    );
  });

  test('offers the openapi fix second, with its risk', () => {
    const [, openapi] = compareInputs(BASE, readImportFixture('patch.yaml')).report.findings[0].fixes;
    expect(openapi.steps[0]).toContain('drops its other containers');
  });

  test('for any keys, the patch applies, sets the patched values, preserves the rest, and fails if the item moves', () => {
    const settings = fc.dictionary(fc.string({ unit: fc.constantFrom('a', '/', '~', '0', '-') }), fc.nat(3), {
      noNullPrototype: true,
    });
    const property = fc.property(fc.array(settings, { minLength: 2 }), fc.nat(), settings, (all, n, set) => {
      const [list, i] = [all.map((values, index) => ({ name: `n${index}`, values })), n % all.length];
      const { operations } = analyzeListReplacement(list, [{ name: `n${i}`, values: set }], ['list']);
      expect(applyJsonPatch({ list }, operations)).toEqual({
        manifest: { list: list.with(i, { name: `n${i}`, values: { ...all[i], ...set } }) },
      });
      expect(applyJsonPatch({ list: [{ name: 'new' }, ...list] }, operations).failed).toBe(operations[0]);
    });
    fc.assert(property, { seed: 1 });
  });
});
