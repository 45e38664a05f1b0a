import { expect, test } from 'vitest';
import { compareInputs, readImportFixture } from '#test/compare-inputs.js';

const ARGOCD_DIFF = readImportFixture('pasted/argocd-app-diff.txt');
const KUBECTL_DIFF = `diff -u -N /tmp/LIVE-1204/apps.v1.Deployment.shop.web /tmp/MERGED-771/apps.v1.Deployment.shop.web
--- /tmp/LIVE-1204/apps.v1.Deployment.shop.web\t2027-01-04 09:12:40
+++ /tmp/MERGED-771/apps.v1.Deployment.shop.web\t2027-01-04 09:12:40
@@ -1,6 +1,6 @@
 apiVersion: apps/v1
 kind: Deployment
 spec:
-  replicas: 3
+  replicas: 1
`;
const DESIRED = readImportFixture('desired.yaml');
const removeIndentation = (text) => text.replace(/^ +/gm, '');

test.each([
  ['argocd app diff', ARGOCD_DIFF, /`argocd app diff`.*argocd app manifests/],
  ['argocd app diff without its header', ARGOCD_DIFF.replace(/^=.*\n/m, ''), /`argocd app diff`/],
  ['argocd app diff in a code block', `Output:\r\n\`\`\`diff\r\n${ARGOCD_DIFF}\`\`\``, /`argocd app diff`/],
  ['kubectl diff', KUBECTL_DIFF, /`kubectl diff`.*kubectl get Deployment web -n shop -o yaml/],
  ['the changed lines of a diff', '-  replicas: 3\n+  replicas: 1\n', /a diff.*kubectl get/],
  [
    'helm diff',
    'shop, web, Service (v1) has changed:\n  kind: Service\n-   port: 1\n+   port: 2\n',
    /`helm diff`.*helm get/,
  ],
  ['argocd app get', 'Name:       argocd/shop\nProject:    default\n', /`argocd app get`.*argocd app manifests/],
  ['numbered lines', '  1  apiVersion: v1\n  2  kind: Service\n', /starts with a line number/],
  ['kubectl describe with padded lines', 'Name:       web  \nNamespace:  shop  \n', /`kubectl describe`/],
  [
    'helm get all',
    `NAME: shop\nLAST DEPLOYED: Thu Jan 7\nMANIFEST:\n---\n${DESIRED}`,
    /Helm release.*helm get manifest/,
  ],
  ['a Terraform configuration', 'resource "helm_release" "shop" {\n  name = "shop"\n}\n', /not a plan.*show -json/],
  ['a truncated List', readImportFixture('pasted/live-list.yaml').replace(/^kind: List[^]*/m, ''), /list is truncated/],
  ['an unindented ellipsis', 'kind: Service\nspec:\n...\n    port: 1\n    name: a\n  type: b\n', /line 3: An ellipsis/],
  ['an indented ellipsis', 'kind: Service\nspec:\n  a: 1\n  [...]\n  b: 2\n', /line 4: An ellipsis/],
  ['a manifest without line breaks', DESIRED.replace(/\s+/g, ' '), /lost its line breaks/],
  ['a manifest without indentation', removeIndentation(DESIRED), /line \d+: .*lost its indentation/],
  ['a live object without indentation', removeIndentation(readImportFixture('pasted/live.yaml')), /lost its ind/],
  ['a List without indentation', removeIndentation(readImportFixture('pasted/live-list.yaml')), /lost its ind/],
  ['a spec without indentation', 'apiVersion: v1\nkind: Service\nmetadata: {name: a}\nspec:\ntype: NodePort', /lost/],
])('rejects %s with the cause and what to pass instead', (_, text, message) => {
  expect(() => compareInputs(text)).toThrow(message);
  expect(() => compareInputs(text, DESIRED)).toThrow(message);
});

test('accepts a manifest that contains a diff and unindented YAML as data', () => {
  const data = { patch: KUBECTL_DIFF, example: removeIndentation(DESIRED) };
  const manifest = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' }, data };
  expect(compareInputs(manifest, manifest).report.findings).toEqual([]);
});
