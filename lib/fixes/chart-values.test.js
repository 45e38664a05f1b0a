import { expect, test } from 'vitest';
import { parseDocuments } from '#lib/yaml/parse-documents.ts';
import { buildCaseObservation } from '#test/cause-case.js';
import { diagnoseWithFixes } from './root-fixes.ts';

/** A Secret of `chart` in which `generatedKeys` differ from the live values and `staticKeys` do not. */
function buildSecret(chart, name, generatedKeys, staticKeys = []) {
  const build = (generatedValue) => ({
    metadata: { labels: { 'helm.sh/chart': `${chart}-1.0.0` } },
    data: Object.fromEntries([
      ...generatedKeys.map((key) => [key, btoa(generatedValue)]),
      ...staticKeys.map((key) => [key, btoa('static')]),
    ]),
  });
  return { kind: 'Secret', name, deployed: build('first'), target: build('second'), rerendered: build('third') };
}

function getFirstFix(secret, ...otherResources) {
  const [{ fixes }] = diagnoseWithFixes(buildCaseObservation({ ...secret, source: 'Helm', otherResources }));
  const getText = (language) => fixes[0].snippets.find((snippet) => snippet.language === language)?.text ?? '';
  return { title: fixes[0].title, command: getText('shell'), values: parseDocuments(getText('yaml'))[0]?.value };
}

test('copies every live key that the chart reads from an existing Secret, and names the restart', () => {
  const fix = getFirstFix(buildSecret('postgresql', 'db', ['postgres-password'], ['password']));
  expect(fix.title).toContain('restarts the pods');
  expect(fix.values).toEqual({ auth: { existingSecret: 'db-static' } });
  expect(fix.command).toContain('metadata: {name: "db-static"}, data: (.data | {"postgres-password", "password"})');
});

test('keeps the values that the user already supplies', () => {
  const fix = getFirstFix(buildSecret('harbor', 'harbor-core', ['CSRF_KEY'], ['secret', 'tls.crt', 'tls.key']));
  expect(fix.values).toEqual({ core: { existingXsrfSecret: 'harbor-core-static' } });
});

test('copies a key that the chart stores in another Secret under another name', () => {
  const fix = getFirstFix(
    buildSecret('harbor', 'harbor-registry-htpasswd', ['REGISTRY_HTPASSWD']),
    buildSecret('harbor', 'harbor-core', [], ['REGISTRY_CREDENTIAL_PASSWORD']),
  );
  expect(fix.values).toEqual({ registry: { credentials: { existingSecret: 'harbor-registry-htpasswd-static' } } });
  expect(fix.command).toMatch(/secret\/harbor-core .*"REGISTRY_PASSWD": \.REGISTRY_CREDENTIAL_PASSWORD/);
});

test('offers no value for a different chart with the same name', () => {
  const fix = getFirstFix(buildSecret('postgresql', 'db', ['POSTGRES_PASSWORD']));
  expect(fix).toMatchObject({ title: 'Stop generating the value', values: undefined });
});
