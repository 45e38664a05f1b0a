import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeFileChanges } from '#lib/clients/git/write-files.ts';
import { CAN_RENDER, listChangedLines, createRepository, loadMonorepo, runFix } from '#test/fix-repository.js';

function fixMonorepo(apps, editRecordings = (recordings) => recordings) {
  const { files, recordings } = loadMonorepo();
  return runFix({ directories: [createRepository(files)], recordings: editRecordings(recordings), apps });
}

const listPaths = ({ changes }) => changes.map(({ path }) => path).sort();

describe.runIf(CAN_RENDER)('a monorepo', () => {
  test('gets the defaults in the shared base, and the removal of replicas only in the autoscaled overlay', async () => {
    expect(listPaths(await fixMonorepo(['ledger-prod']))).toEqual([
      'services/ledger/base/db.yaml',
      'services/ledger/base/secrets.yaml',
      'services/ledger/overlays/prod/kustomization.yaml',
    ]);
  });

  test('keeps its base if the app of another overlay is not visible', async () => {
    const hideStaging = (recordings) =>
      recordings.filter(({ application }) => application.metadata.name !== 'ledger-staging');
    const result = await fixMonorepo(['ledger-prod'], hideStaging);
    expect(listPaths(result)).toEqual(['services/ledger/overlays/prod/kustomization.yaml']);
    expect(result.skipped).toEqual([]);
  });

  test("gets a rule in the parent's copy of an Application if the manifests are outside --repo", async () => {
    const { files, recordings } = loadMonorepo();
    const result = await runFix({
      directories: [join(createRepository(files), 'apps')],
      recordings,
      apps: ['ledger-staging'],
    });
    expect(listPaths(result)).toEqual(['apps/payments.yaml']);
    expect(result.skipped).toEqual([]);
  });

  test('is fixed in one run, and a second run changes nothing', async () => {
    const { files, recordings } = loadMonorepo();
    const options = { directories: [createRepository(files)], recordings };
    const result = await runFix(options);
    expect(result).toMatchObject({ skipped: [], errors: [] });
    await expect(result.diff).toMatchFileSnapshot('../../../test/fixtures/monorepo/fix.diff');
    writeFileChanges(result.changes);
    expect(await runFix(options)).toMatchObject({ changes: [], errors: [] });
  });

  test('is told that an edit does not reach an app that is pinned to a tag', async () => {
    const pin = (recordings) =>
      JSON.parse(JSON.stringify(recordings).replaceAll('"targetRevision":"main"', '"targetRevision":"v1.2.0"'));
    expect((await fixMonorepo(['edge'], pin)).warnings).toEqual([
      expect.stringContaining('edge: It is pinned to v1.2.0'),
    ]);
  });

  test('gets a command that pauses the auto-synced apps whose passwords the commit would replace', async () => {
    const { warnings } = await fixMonorepo(['shop']);
    expect(warnings.filter((warning) => warning.includes('argocd proj windows add'))).toEqual([
      expect.stringMatching(
        /add default --kind deny --schedule '[* ]+' --duration 1h --applications shop-dev --applications shop-staging --server /,
      ),
    ]);
  });

  test('selects the apps of an ApplicationSet by its name', async () => {
    const result = await fixMonorepo(['shop']);
    expect(listPaths(result)).toEqual(['apps/storefront-appset.yaml']);
    expect(listChangedLines(result.diff).filter((line) => line.startsWith('-'))).toEqual([]);
    expect(new Set(result.fixed.map(({ app }) => app.name))).toEqual(
      new Set(['shop-dev', 'shop-staging', 'shop-prod']),
    );
  });
});
